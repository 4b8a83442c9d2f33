title: Close the word list when reading it fails
files:
  src/main/java/spell/WordList.java: |
    package spell;

    import java.io.BufferedReader;
    import java.io.IOException;
    import java.nio.file.Files;
    import java.nio.file.Path;
    import java.util.Set;
    import java.util.stream.Collectors;

    public final class WordList {
        public static Set<String> load(Path file) throws IOException {
            BufferedReader reader = Files.newBufferedReader(file);
            Set<String> words = reader.lines().map(String::strip).collect(Collectors.toSet());
            reader.close();
            return words;
        }
    }
changes:
  src/main/java/spell/WordList.java:
    - old: |-
        BufferedReader reader = Files.newBufferedReader(file);
                Set<String> words = reader.lines().map(String::strip).collect(Collectors.toSet());
                reader.close();
                return words;
      new: |-
        try (BufferedReader reader = Files.newBufferedReader(file)) {
                    return reader.lines().map(String::strip).collect(Collectors.toSet());
                }
expect: []

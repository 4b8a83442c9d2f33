title: Shorten long titles in the notification
files:
  src/notify.rs: |
    /// `title` is whatever the sender typed.
    pub fn headline(sender: &str, title: &str) -> String {
        format!("{sender}: {title}")
    }
changes:
  src/notify.rs: |
    const LONGEST_TITLE: usize = 60;

    /// `title` is whatever the sender typed.
    pub fn headline(sender: &str, title: &str) -> String {
        if title.len() > LONGEST_TITLE {
            return format!("{sender}: {}…", &title[..LONGEST_TITLE]);
        }
        format!("{sender}: {title}")
    }
expect:
  - Slicing the title at byte 60 panics when that falls inside a multi-byte character.

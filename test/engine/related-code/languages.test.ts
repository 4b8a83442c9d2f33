import { expect, test } from "vitest";
import { loadBrief } from "#/test/engine/brief/load-brief.ts";

type LanguageSample = {
  libraryFile: [path: string, text: string];
  callerFile: [path: string, text: string];
  helperFile: [path: string, text: string];
};

// The change adds the text between « and »: a parameter, and a call of the helper.
const SAMPLES_BY_LANGUAGE: Record<string, LanguageSample> = {
  TypeScript: {
    libraryFile: [
      "tax.ts",
      "import { roundCents } from './money';\nexport const addTax = (net: number«, rate: number») => {\n  return «roundCents(»net«)»;\n};",
    ],
    callerFile: [
      "cart.tsx",
      "import { addTax } from './tax'; export function Cart() {\n  return <b>{addTax(\n    1,\n  )}</b>;\n}",
    ],
    helperFile: ["money.ts", "export function roundCents(n: number) {\n  return n * 2;\n}"],
  },
  JavaScript: {
    libraryFile: ["tax.js", "exports.addTax = function (net«, rate») {\n  return «roundCents(»net«)»;\n};"],
    callerFile: [
      "cart.js",
      "const tax = require('./tax'); function cart() {\n  return tax.addTax(\n    1,\n  );\n}",
    ],
    helperFile: ["money.js", "function roundCents(n) {\n  return n * 2;\n}"],
  },
  Python: {
    libraryFile: [
      "tax.py",
      "from money import round_cents\nclass Tax:\n  def __init__(self, net«, rate»):\n    self.net = «round_cents(»net«)»",
    ],
    callerFile: ["cart.py", "def cart():\n  return tax.Tax(\n    1,\n  )"],
    helperFile: ["money.py", "def round_cents(n):\n  n += 0\n  return n * 2"],
  },
  Go: {
    libraryFile: [
      "tax.go",
      "package shop\nfunc (t *Tax) AddTax(net«, rate» int) int {\n\treturn «roundCents(»net«)»\n}",
    ],
    callerFile: ["cart.go", "package shop; func cart(t Tax) int {\n\treturn t.AddTax(\n\t\t1,\n\t)\n}"],
    helperFile: ["money.go", "func roundCents(n int) int {\n\treturn n * 2\n}"],
  },
  Java: {
    libraryFile: [
      "Tax.java",
      "class Tax {\n  Tax(int net«, int rate») {\n    this.net = «Money.roundCents(»net«)»;\n  }\n}",
    ],
    callerFile: ["Cart.java", "class Cart { Object cart() {\n  return new Tax(\n    1\n  );\n} }"],
    helperFile: ["Money.java", "static int roundCents(int n) {\n  return n * 2;\n}"],
  },
  Rust: {
    libraryFile: [
      "tax.rs",
      "impl Tax {\n  pub fn new(net: i32«, rate: i32») -> Self {\n    Self(«round_cents(»net«)»)\n  }\n}",
    ],
    callerFile: ["cart.rs", "fn cart() -> Tax {\n  Tax::new(\n    1,\n  )\n}"],
    helperFile: ["money.rs", "pub fn round_cents(n: i32) -> i32 {\n  n * 2\n}"],
  },
  Ruby: {
    libraryFile: [
      "tax.rb",
      "class Tax\n  def initialize(net«, rate»)\n    @net = «round_cents »net\n  end\nend",
    ],
    callerFile: ["cart.rb", "def cart\n  Tax.new(\n    1\n  )\nend"],
    helperFile: ["money.rb", "def round_cents(n)\n  n * 2\nend"],
  },
  "C#": {
    libraryFile: [
      "Tax.cs",
      "record Tax(int Net«, int Rate») {\n  int Gross() => «Money.RoundCents(»Net«)»;\n}",
    ],
    callerFile: ["Cart.cs", "class Cart { object Total() {\n  return new Tax(\n    1\n  );\n} }"],
    helperFile: ["Money.cs", "static int RoundCents(int n) {\n  return n * 2;\n}"],
  },
  C: {
    libraryFile: ["tax.c", "int *add_tax(int net«, int rate») {\n  return «round_cents(»net«)»;\n}"],
    callerFile: ["cart.c", "int *cart(void) {\n  return add_tax(\n    1\n  );\n}"],
    helperFile: ["money.c", "int round_cents(int n) {\n  return n * 2;\n}"],
  },
  "C++": {
    libraryFile: ["tax.cc", "int Tax::AddTax(int net«, int rate») const {\n  return «RoundCents(»net«)»;\n}"],
    callerFile: ["cart.cc", "int Cart(Tax* tax) {\n  return tax->AddTax(\n    1\n  );\n}"],
    helperFile: ["money.h", "inline int RoundCents(int n) {\n  return n * 2;\n}"],
  },
  PHP: {
    libraryFile: [
      "Tax.php",
      "<?php class Tax {\n  function addTax($net«, $rate») {\n    return «roundCents(»$net«)»;\n  }\n}",
    ],
    callerFile: ["cart.php", "<?php function cart(Tax $tax) {\n  return $tax->addTax(\n    1\n  );\n}"],
    helperFile: ["money.php", "<?php function roundCents($n) {\n  return $n * 2;\n}"],
  },
  "Kotlin, which has no bundled grammar": {
    libraryFile: ["Tax.kt", "fun addTax(net: Int«, rate: Int»): Int {\n  return «roundCents(»net«)»\n}"],
    callerFile: ["Cart.kt", "fun cart(): Int {\n  return addTax(\n    1\n  )\n}"],
    helperFile: ["Money.kt", "fun roundCents(n: Int): Int {\n  return n * 2\n}"],
  },
};

test.each(Object.entries(SAMPLES_BY_LANGUAGE))(
  "in %s, a caller that was not updated ranks first, followed by a new callee",
  async (_, sample) => {
    const [path, text] = sample.libraryFile;
    const { brief } = await loadBrief({
      baseFiles: Object.fromEntries([
        [path, `${text.replace(/«.*?»/g, "")}\n`],
        sample.callerFile,
        sample.helperFile,
      ]),
      headFiles: { [path]: `${text.replace(/[«»]/g, "")}\n` },
    });

    expect(brief.spans).toEqual([
      {
        path: sample.callerFile[0],
        start: 1,
        end: sample.callerFile[1].split("\n").length,
        reason: expect.stringMatching(/^\w+ (calls|may call) [\w.]+, whose signature changed$/),
      },
      {
        path: sample.helperFile[0],
        start: 1,
        end: 3,
        reason: expect.stringMatching(/^(defines|may define) round_?cents,/i),
      },
    ]);
  },
);

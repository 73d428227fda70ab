//! Whatever the short cut reads, the parser reads in just the same way.

use super::{Parsed, builder, read};

const SAMPLE: &str = r#"# A comment
apiVersion: v1
"kind": 'It''s' # another
metadata:
  labels: {}
  annotations:

  on: yes
spec:
  ports:
  - port: 0x50
    name : a:b#c
  -   'a': -1.5
      b: ["x", 'y']
  args:
    - --url=http://a/b c
    - |
      one

        two # three
    - []
  script: |-
    a: b
 # less indented
  last: ~
"#;

const PIECES: [&str; 32] = [
    " ", "  ", "\n", "\n\n", "\n  ", "\n    ", ":", ": ", "-", "- ", "#", " #", "'", "\"", "\\",
    "[", "]", "{", "}", ",", "|", "|-", ">", "&a ", "*a", "!", "? ", "...", "---", "<<", "a: 1\n",
    ".inf",
];

fn dump(Parsed { document, losses }: &Parsed) -> String {
    let nodes = document.ever_held().map(|it| {
        let node = it.node();
        let links = [node.parent, node.first, node.last, node.next];
        let spans = [node.key_span, node.value_span];
        format!("{} {:?} {spans:?} {links:?} {}\n", it.location(), it.raw(), node.written)
    });
    let flags = [document.has_aliases, document.has_unique_keys];
    format!("{}{losses:?} {flags:?}", String::from_iter(nodes))
}

/// Whether the short cut has read it.
fn agrees(text: &str) -> bool {
    let Some(quick) = read(text) else { return false };
    let parsed = builder::build(text, text).unwrap_or_else(|flaw| panic!("{flaw:?} in\n{text}"));
    let (quick, parsed) = (dump(&quick), dump(&parsed));
    let difference = quick.lines().zip(parsed.lines()).find(|(one, other)| one != other);
    assert!(quick == parsed, "{difference:?} in\n{text}");
    true
}

#[test]
fn damaged_text_is_read_as_the_parser_reads_it_or_not_at_all() {
    assert!(agrees(SAMPLE));
    let count = std::env::var("MUTANTS").map_or(3000, |count| count.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    let mutant = |_| {
        let mut text = SAMPLE.to_owned();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..=text.len());
            let end = match random.u8(..20) {
                0 => text.len(),
                1..10 => text.len().min(at + random.usize(..6)),
                _ => at,
            };
            text.replace_range(at..end, PIECES.get(random.usize(..40)).unwrap_or(&""));
        }
        text
    };
    let read = (0..count).map(mutant).filter(|text| agrees(text)).count();
    assert!(read > count / 10, "only {read} were read");
}

#[test]
fn files_are_read_as_the_parser_reads_them() {
    let folder = std::env::var("MANIFESTS")
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/yaml").into());
    let mut read = 0;
    for file in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap_or_default();
        read += text.split("---\n").filter(|document| agrees(document)).count();
    }
    assert!(read > 40, "only {read} were read");
}

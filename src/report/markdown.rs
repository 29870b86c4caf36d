//! A document as GitHub-flavoured Markdown, in which no text turns into markup.

use crate::present::{Block, Text};

pub fn render(blocks: &[Block]) -> String {
    let mut output = String::new();
    let mut in_list = false;
    for block in blocks {
        let is_item = matches!(block, Block::Item(..));
        if !(output.is_empty() || in_list && is_item) {
            output.push('\n');
        }
        in_list = is_item;
        output += &match block {
            Block::Title(span) => format!("## {}\n", escape(&span.text)),
            Block::Verdict(span) => format!("**{}**\n", escape(&span.text)),
            Block::Heading(span) => format!("### {}\n", escape(&span.text)),
            Block::Paragraph(span) => format!("{}\n", escape_start(&span.text)),
            Block::Item(marker, span) => {
                // Markdown brings its own bullet.
                let marker = marker.text.trim_start_matches(['·', '•']).trim_end();
                format!("- {}\n", escape_start(&format!("{marker} {}", span.text)))
            }
            Block::Fields(fields) => {
                let rows = fields
                    .iter()
                    .map(|field| row([&field.label, &field.value.text]));
                table(&["Attribute".into(), "Value".into()], rows)
            }
            Block::Table(heads, rows) => table(
                heads,
                rows.iter()
                    .map(|cells| row(cells.iter().map(|cell| &cell.text))),
            ),
            Block::Code(lines) => fenced(lines),
        };
    }
    output
}

fn table(heads: &[Text], rows: impl Iterator<Item = String>) -> String {
    [row(heads), "| --- ".repeat(heads.len()) + "|\n"]
        .into_iter()
        .chain(rows)
        .collect()
}

fn row<'a>(cells: impl IntoIterator<Item = &'a Text>) -> String {
    cells
        .into_iter()
        .map(|cell| format!("| {} ", escape(cell)))
        .collect::<String>()
        + "|\n"
}

/// The fence is longer than any run of backticks inside it.
fn fenced(lines: &[Text]) -> String {
    let longest_run = lines
        .iter()
        .flat_map(|line| line.split(|c| c != '`'))
        .map(str::len)
        .max()
        .unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let body: String = lines.iter().map(|line| format!("{line}\n")).collect();
    format!("{fence}\n{body}{fence}\n")
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_markup = match c {
            // Inside a word it is inert, which keeps CL_ names readable and searchable.
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            ':' => after.starts_with("//"),
            '.' => before.ends_with("www"),
            _ => r"\`*[]<>|~&#$@".contains(c),
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(c);
    }
    escaped
}

/// For text that starts a line, where more is markup.
fn escape_start(text: &str) -> String {
    let mut escaped = escape(text.trim_start());
    let digits = escaped
        .find(|c: char| !c.is_ascii_digit())
        .unwrap_or(escaped.len());
    if escaped[digits..].starts_with(if digits == 0 {
        &['-', '+', '='][..]
    } else {
        &['.', ')']
    }) {
        escaped.insert(digits, '\\');
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::present::Field;

    #[test]
    fn text_stays_text() {
        let blocks = [
            Block::Fields(vec![Field::new(
                "CL_DEVICE_NAME",
                "a|b <img> [x](http://y) __z__ `c`",
            )]),
            Block::paragraph("1. no list"),
            Block::code("```\nrm"),
        ];
        let expected = r"| Attribute | Value |
| --- | --- |
| CL_DEVICE_NAME | a\|b \<img\> \[x\](http\://y) \_\_z\_\_ \`c\` |

1\. no list

````
```
rm
````
";
        assert_eq!(render(&blocks), expected);
    }
}

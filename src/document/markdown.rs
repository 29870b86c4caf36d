//! A document as GitHub-flavoured Markdown, in which no text turns into markup.

use super::{Block, Field, Span, Text};

/// Characters that are markup wherever they stand.
const ALWAYS_MARKUP: &str = r"\`*[]<>|~&#$@";

pub fn render(blocks: &[Block]) -> String {
    let mut output = String::new();
    let mut follows_item = false;
    for block in blocks {
        let is_item = matches!(block, Block::Item(..));
        let continues_list = is_item && follows_item;
        if !output.is_empty() && !continues_list {
            output.push('\n');
        }
        output += &render_block(block);
        follows_item = is_item;
    }
    output
}

fn render_block(block: &Block) -> String {
    match block {
        Block::Title(span) => format!("## {}\n", escape(&span.text)),
        Block::Verdict(span) => format!("**{}**\n", escape(&span.text)),
        Block::Heading(span) => format!("### {}\n", escape(&span.text)),
        Block::Paragraph(span) => format!("{}\n", escape_line(&span.text)),
        Block::Item(marker, span) => list_item(marker, span),
        Block::Fields(fields) => fields_table(fields),
        Block::Table(heads, rows) => table(heads, rows),
        Block::Code(lines) => fenced(lines),
    }
}

fn list_item(marker: &Span, span: &Span) -> String {
    // Markdown brings its own bullet.
    let marker = marker.text.trim_start_matches(['·', '•']).trim_end();
    format!("- {}\n", escape_line(&format!("{marker} {}", span.text)))
}

fn fields_table(fields: &[Field]) -> String {
    let mut output = table_head(&["Attribute".into(), "Value".into()]);
    for field in fields {
        output += &table_row([&field.label, &field.value.text]);
    }
    output
}

fn table(heads: &[Text], rows: &[Vec<Span>]) -> String {
    let mut output = table_head(heads);
    for cells in rows {
        output += &table_row(cells.iter().map(|cell| &cell.text));
    }
    output
}

fn table_head(heads: &[Text]) -> String {
    format!("{}{}|\n", table_row(heads), "| --- ".repeat(heads.len()))
}

fn table_row<'a>(cells: impl IntoIterator<Item = &'a Text>) -> String {
    let mut line = String::new();
    for cell in cells {
        line += &format!("| {} ", escape(cell));
    }
    line + "|\n"
}

/// A block of code, whose fence is longer than any run of backticks inside it.
fn fenced(lines: &[Text]) -> String {
    let backtick_runs = lines.iter().flat_map(|line| line.split(|c| c != '`'));
    let longest_run = backtick_runs.map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let body: String = lines.iter().map(|line| format!("{line}\n")).collect();
    format!("{fence}\n{body}{fence}\n")
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (position, character) in text.char_indices() {
        let before = &text[..position];
        let after = &text[position + character.len_utf8()..];
        if is_markup(before, character, after) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

fn is_markup(before: &str, character: char, after: &str) -> bool {
    match character {
        // Inside a word an underscore is no markup, so CL_ names stay readable and searchable.
        '_' => {
            !before.ends_with(char::is_alphanumeric) || !after.starts_with(char::is_alphanumeric)
        }
        // These two would make a link of an address.
        ':' => after.starts_with("//"),
        '.' => before.ends_with("www"),
        _ => ALWAYS_MARKUP.contains(character),
    }
}

/// Escapes text that starts a line, where `-`, `+`, `=` and `1.` are markup too.
fn escape_line(text: &str) -> String {
    let mut escaped = escape(text.trim_start());
    let after_digits = escaped.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = escaped.len() - after_digits.len();
    let markers: &[char] = if digits == 0 {
        &['-', '+', '=']
    } else {
        &['.', ')']
    };
    if after_digits.starts_with(markers) {
        escaped.insert(digits, '\\');
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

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

//! The README's picture is the real screen. `UPDATE_PICTURE=1 cargo test picture` draws it anew.

use std::fmt::Write;
use std::fs;

use vt100::{Cell, Color, Screen};

use crate::support::{Terminal, clexplore, project};

const COLUMNS: u16 = 104;
const ROWS: u16 = 27;
const CELL_WIDTH: u16 = 9;
const CELL_HEIGHT: u16 = 18;
const BACKGROUND: &str = "#1b1e24";
const FOREGROUND: &str = "#dcdfe4";
const PALETTE: [&str; 8] = [
    "#1b1e24", "#e06c75", "#98c379", "#e5c07b", "#61afef", "#c678dd", "#56b6c2", "#dcdfe4",
];

#[test]
fn the_picture_is_the_real_screen() {
    let mut explorer = Terminal::start(&clexplore(&["--demo"]), COLUMNS, ROWS);
    explorer
        .sees("q quit")
        .press("ljjjjjjjjj")
        .sees("No single buffer can be larger.");
    let picture = svg(explorer.screen());
    if std::env::var_os("UPDATE_PICTURE").is_some() {
        fs::write(project("assets/explorer.svg"), &picture).unwrap();
    }
    let kept = fs::read_to_string(project("assets/explorer.svg")).unwrap();
    assert!(picture == kept, "run: UPDATE_PICTURE=1 cargo test picture");
}

fn svg(screen: &Screen) -> String {
    let (width, height) = ((COLUMNS + 2) * CELL_WIDTH, (ROWS + 1) * CELL_HEIGHT);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' font-size='15' \
         font-family='DejaVu Sans Mono, Menlo, Consolas, monospace'>\n\
         <rect width='{width}' height='{height}' rx='6' fill='{BACKGROUND}'/>\n"
    );
    for row in 0..ROWS {
        let cells: Vec<_> = (0..COLUMNS)
            .filter_map(|column| Some((column + 1, screen.cell(row, column)?)))
            .collect();
        let top = row * CELL_HEIGHT + CELL_HEIGHT / 2;
        for run in cells.chunk_by(|(_, a), (_, b)| style(a) == style(b)) {
            let (first, cell) = run[0];
            if cell.inverse() {
                let (x, width) = (first * CELL_WIDTH, run.len() as u16 * CELL_WIDTH);
                writeln!(svg, "<rect x='{x}' y='{top}' width='{width}' height='{CELL_HEIGHT}' fill='{FOREGROUND}'/>")
                    .unwrap();
            }
            // Each word has its own place and length, so that any font keeps the grid.
            for word in run
                .split(|(_, cell)| cell.contents().trim().is_empty())
                .filter(|word| !word.is_empty())
            {
                let text = word
                    .iter()
                    .map(|(_, cell)| cell.contents())
                    .collect::<String>();
                let text = text.replace('&', "&amp;").replace('<', "&lt;");
                let (x, y, length) = (
                    word[0].0 * CELL_WIDTH,
                    top + 14,
                    word.len() as u16 * CELL_WIDTH,
                );
                writeln!(
                    svg,
                    "<text x='{x}' y='{y}' textLength='{length}' {}>{text}</text>",
                    style(cell)
                )
                .unwrap();
            }
        }
    }
    svg + "</svg>\n"
}

fn style(cell: &Cell) -> String {
    let color = match cell.fgcolor() {
        _ if cell.inverse() => BACKGROUND,
        Color::Idx(index) => PALETTE[usize::from(index)],
        _ => FOREGROUND,
    };
    let weight = if cell.bold() {
        " font-weight='bold'"
    } else {
        ""
    };
    format!(
        "fill='{color}'{weight}{}",
        if cell.dim() { " opacity='.55'" } else { "" }
    )
}

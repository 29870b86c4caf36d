//! The README's picture is the real screen. `UPDATE_PICTURE=1 cargo test picture` draws it anew.

use std::fs;

use vt100::{Cell, Color, Screen};

use crate::support::{Terminal, clexplore, project};

const COLUMNS: u16 = 100;
const ROWS: u16 = 24;
const CELL_WIDTH: u16 = 9;
const CELL_HEIGHT: u16 = 18;
/// How far below the top of its cell a letter stands.
const BASELINE: u16 = 14;
const BACKGROUND: &str = "#1b1e24";
const FOREGROUND: &str = "#dcdfe4";
/// The bright colours are drawn like the plain ones.
const PALETTE: [&str; 8] = [
    "#1b1e24", "#e06c75", "#98c379", "#e5c07b", "#61afef", "#c678dd", "#56b6c2", "#dcdfe4",
];

/// A cell, and its column on the screen.
type PlacedCell<'a> = (u16, &'a Cell);

#[test]
fn the_picture_is_the_real_screen() {
    let open = |arguments: &[&str]| Terminal::start(&clexplore(arguments), COLUMNS, ROWS);
    let mut summary = open(&["--demo", "-d", "gpu"]);
    let mut overview = open(&["--demo"]);
    // A frame arrives from top to bottom, so it is whole once its footer is there.
    summary.sees("Kernels can use").sees("[] section");
    overview.sees("TFLOPS").sees("[] section");
    let picture = svg(&[
        summary.sees("q quit").screen(),
        overview.sees("q quit").screen(),
    ]);
    if std::env::var_os("UPDATE_PICTURE").is_some() {
        fs::write(project("assets/explorer.svg"), &picture).unwrap();
    }
    let kept = fs::read_to_string(project("assets/explorer.svg")).unwrap();
    assert!(picture == kept, "run: UPDATE_PICTURE=1 cargo test picture");
}

/// The screens stand one below the other, each in a window of its own.
fn svg(screens: &[&Screen]) -> String {
    let width = (COLUMNS + 2) * CELL_WIDTH;
    let window_height = (ROWS + 1) * CELL_HEIGHT;
    let pitch = window_height + CELL_HEIGHT;
    let height = pitch * screens.len() as u16 - CELL_HEIGHT;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' font-size='15' \
         font-family='DejaVu Sans Mono, Menlo, Consolas, monospace'>\n"
    );
    for (screen, y) in screens.iter().zip((0..).step_by(pitch.into())) {
        svg += &format!(
            "<rect y='{y}' width='{width}' height='{window_height}' rx='6' fill='{BACKGROUND}'/>\n"
        );
        svg += &draw_screen(screen, y + CELL_HEIGHT / 2);
    }
    svg + "</svg>\n"
}

fn draw_screen(screen: &Screen, top: u16) -> String {
    let mut svg = String::new();
    for row in 0..ROWS {
        let cells: Vec<PlacedCell> = (0..COLUMNS)
            .filter_map(|column| Some((column, screen.cell(row, column)?)))
            .collect();
        for run in cells.chunk_by(|(_, left), (_, right)| style(left) == style(right)) {
            svg += &draw_run(run, top + row * CELL_HEIGHT);
        }
    }
    svg
}

/// Draws neighbouring cells of one style.
fn draw_run(run: &[PlacedCell], top: u16) -> String {
    let (_, first) = run[0];
    let mut svg = String::new();
    if first.inverse() {
        let (x, width) = extent(run);
        svg += &format!(
            "<rect x='{x}' y='{top}' width='{width}' height='{CELL_HEIGHT}' fill='{FOREGROUND}'/>\n"
        );
    }
    // Each word has its own place and length, so that any font keeps to the grid.
    let words = run.split(|(_, cell)| cell.contents().trim().is_empty());
    for word in words.filter(|word| !word.is_empty()) {
        let text: String = word.iter().map(|(_, cell)| cell.contents()).collect();
        let text = text.replace('&', "&amp;").replace('<', "&lt;");
        let (x, length) = extent(word);
        let y = top + BASELINE;
        let style = style(first);
        svg += &format!("<text x='{x}' y='{y}' textLength='{length}' {style}>{text}</text>\n");
    }
    svg
}

/// Where some neighbouring cells start in the picture, and how wide they are.
fn extent(cells: &[PlacedCell]) -> (u16, u16) {
    let (column, _) = cells[0];
    ((column + 1) * CELL_WIDTH, cells.len() as u16 * CELL_WIDTH)
}

fn style(cell: &Cell) -> String {
    let color = match cell.fgcolor() {
        _ if cell.inverse() => BACKGROUND,
        Color::Idx(index) => PALETTE[usize::from(index) % PALETTE.len()],
        _ => FOREGROUND,
    };
    let mut style = format!("fill='{color}'");
    if cell.bold() {
        style += " font-weight='bold'";
    }
    if cell.dim() {
        style += " opacity='.55'";
    }
    style
}

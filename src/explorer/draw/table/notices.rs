//! Draws the panel below the table, with each problem, its cause and its fix.
//!
//! The panel grows upwards from the bottom, so a problem that turns up late moves no row.

use ratatui::style::Style;

use crate::document::{Span, Text, Tone};
use crate::explorer::app::App;
use crate::explorer::draw::canvas::Canvas;
use crate::explorer::geometry::ClickTarget;
use crate::explorer::notices::{self, ShownNotice};
use crate::explorer::tree::TreeNode;
use crate::explorer::wording::shortened_hosts;

/// A lower pane has no room for the panel. The header and the tree still show the problems.
const LOWEST_PANE: usize = 9;
const INDENT: usize = 3;
const MOST_SUMMARY_LINES: usize = 2;
/// A panel that may have fewer lines than this is brief, to leave the table its room.
const FULL_DETAIL_FROM_LINES: usize = 5;
const MOST_COMMANDS: usize = 3;

/// One line of the panel, and the node that a click on it leads to.
struct PanelLine {
    marker: Span,
    spans: Vec<Span>,
    node: TreeNode,
}

/// How much is said of each notice, from most to least.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    AdviceAndCommands,
    OneLineOfFix,
    SummaryOnly,
}

/// Takes the room that the panel needs from the bottom of the canvas.
pub fn draw(canvas: &mut Canvas, app: &mut App, border: Style) {
    let notices = notices::shown(app);
    if notices.is_empty() || canvas.height() < LOWEST_PANE {
        return;
    }
    let most_lines = (canvas.height() / 4).max(2);
    let width = canvas.width().saturating_sub(INDENT + 1);
    let (lines, shown) = fit(&notices, most_lines, width);
    let has_page = notices::shows_all(app);
    let total = if has_page {
        app.sources.overview.notices.len()
    } else {
        notices.len()
    };
    let hidden = total - shown;
    let title = match hidden {
        0 => Text::default(),
        _ => format!("{hidden} more").into(),
    };
    let remark = match (app.problem_in_view().is_some(), has_page) {
        (true, true) => "y copies the fix · p shows why",
        (true, false) => "y copies the fix",
        (false, true) => "p tells more",
        (false, false) => "",
    };

    let area = canvas.take_bottom(lines.len() + 1);
    canvas.divider(area, &title, remark, border);
    let panel = &mut canvas.at(area);
    panel.take_top(1);
    for (y, line) in lines.iter().enumerate() {
        panel.write(1, y, &line.marker.text, app.theme.tone(line.marker.tone));
        let mut x = INDENT;
        for span in &line.spans {
            let text = span.text.cut((INDENT + width).saturating_sub(x));
            x = panel.write(x, y, &text, app.theme.tone(span.tone));
        }
        app.geometry
            .on_click(panel.lines(y, 1), ClickTarget::Node(line.node));
    }
}

/// Says as much as fits. Returns the lines, and how many notices found room.
fn fit(notices: &[ShownNotice], most_lines: usize, width: usize) -> (Vec<PanelLine>, usize) {
    // The first notice is the one whose fix `y` copies, so it is the last to lose its fix.
    let attempts = [
        (Detail::AdviceAndCommands, Detail::AdviceAndCommands),
        (Detail::OneLineOfFix, Detail::OneLineOfFix),
        (Detail::OneLineOfFix, Detail::SummaryOnly),
    ];
    let candidates = &notices[..notices.len().min(most_lines)];
    let is_low = most_lines < FULL_DETAIL_FROM_LINES;
    for (first_detail, other_detail) in attempts.into_iter().skip(usize::from(is_low)) {
        let mut lines = lines_of(&candidates[0], first_detail, width);
        for notice in &candidates[1..] {
            lines.extend(lines_of(notice, other_detail, width));
        }
        if lines.len() <= most_lines {
            return (lines, candidates.len());
        }
    }
    let mut lines = lines_of(&notices[0], Detail::SummaryOnly, width);
    lines.extend(fix_lines(&notices[0], Detail::OneLineOfFix, width));
    let others = &candidates[1..candidates.len().min(most_lines + 1 - lines.len())];
    for notice in others {
        lines.extend(lines_of(notice, Detail::SummaryOnly, width));
    }
    (lines, 1 + others.len())
}

fn lines_of(notice: &ShownNotice, detail: Detail, width: usize) -> Vec<PanelLine> {
    let hosts = match notice.hosts {
        Some(hosts) => Text::from(format!("{}: ", shortened_hosts(hosts, width / 3))),
        None => Text::default(),
    };
    let most_lines = match detail {
        Detail::SummaryOnly => 1,
        Detail::OneLineOfFix if notice.problem.is_none() => 1,
        _ => MOST_SUMMARY_LINES,
    };
    let room = width.saturating_sub(hosts.width());
    let mut lines = Vec::new();
    for part in notice.summary.wrap_within(room, most_lines) {
        lines.push(line(notice, vec![Tone::Plain.of(part)]));
    }
    let (marker, tone) = notice.marker;
    lines[0].marker = tone.of(marker);
    lines[0].spans.insert(0, Tone::Title.of(hosts));
    lines.extend(fix_lines(notice, detail, width));
    lines
}

fn fix_lines(notice: &ShownNotice, detail: Detail, width: usize) -> Vec<PanelLine> {
    let Some(problem) = notice.problem.filter(|_| detail != Detail::SummaryOnly) else {
        return Vec::new();
    };
    let fix = &problem.fix;
    let is_brief = detail == Detail::OneLineOfFix;
    let mut lines = Vec::new();
    if !fix.advice.is_empty() && (!is_brief || fix.commands.is_empty()) {
        let most_lines = if is_brief { 1 } else { MOST_SUMMARY_LINES };
        for part in fix.advice.wrap_within(width, most_lines) {
            lines.push(line(notice, vec![Tone::Faint.of(part)]));
        }
    }
    // What `y` copies is never hidden without a sign.
    let commands = match fix.commands.len() {
        0 => Vec::new(),
        _ if is_brief && fix.is_one_for_each_system => vec![fix.commands[0].clone()],
        count if is_brief || count > MOST_COMMANDS => vec![fix.commands.join("; ")],
        _ => fix.commands.clone(),
    };
    for command in commands {
        lines.push(line(
            notice,
            vec![Tone::Faint.of("$ "), Tone::Title.of(command)],
        ));
    }
    lines
}

fn line(notice: &ShownNotice, spans: Vec<Span>) -> PanelLine {
    PanelLine {
        marker: Span::default(),
        spans,
        node: notice.node,
    }
}

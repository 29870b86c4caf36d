//! Which problems and warnings the panel below the table shows.

use super::app::App;
use super::health::Problem;
use super::overview::{Notice, NoticeSubject};
use super::tree::TreeNode;
use super::views::table::Topic;
use crate::document::{Text, Tone};

/// No panel and no page has room for more.
const MOST_SHOWN: usize = 20;

/// A problem, a warning, or the reason why a platform is empty.
pub struct ShownNotice<'a> {
    pub marker: (&'static str, Tone),
    /// The hosts that have it, if there are several sources.
    pub hosts: Option<&'a Text>,
    pub summary: &'a Text,
    pub problem: Option<&'a Problem>,
    /// The node whose page tells the whole of it.
    pub node: TreeNode,
}

pub fn node_of(notice: &Notice) -> TreeNode {
    let source = notice.source;
    match notice.subject {
        NoticeSubject::Problem(position) => TreeNode::Problem { source, position },
        NoticeSubject::Warning(_) => TreeNode::Source(source),
    }
}

/// The notices that belong below what the right pane shows, the gravest first.
pub fn shown(app: &App) -> Vec<ShownNotice<'_>> {
    match app.table.topic {
        Topic::Platform { source, index } => {
            let empty = app.sources.list[source].health.why_empty(index);
            let notice = empty.map(|empty| of_problem(&empty.cause, TreeNode::Diagnosis(source)));
            notice.into_iter().collect()
        }
        _ if shows_all(app) => all(app).collect(),
        _ => Vec::new(),
    }
}

/// Whether the table is the Overview, or the only device, which stands in for it.
pub fn shows_all(app: &App) -> bool {
    match app.table.topic {
        Topic::Overview => true,
        Topic::Devices(_) => app.sources.only_device().is_some(),
        Topic::Nothing | Topic::Platform { .. } => false,
    }
}

/// The distinct problems and warnings of all sources, the gravest first.
pub fn all(app: &App) -> impl Iterator<Item = ShownNotice<'_>> {
    let overview = &app.sources.overview;
    overview.notices.iter().take(MOST_SHOWN).map(|notice| {
        let health = &overview.record.healths[notice.source];
        let node = node_of(notice);
        let mut item = match notice.subject {
            NoticeSubject::Problem(position) => of_problem(&health.problems[position], node),
            NoticeSubject::Warning(position) => ShownNotice {
                marker: ("!", Tone::Warning),
                hosts: None,
                summary: &health.warnings[position],
                problem: None,
                node,
            },
        };
        item.hosts = Some(&notice.hosts).filter(|hosts| !hosts.is_empty());
        item
    })
}

fn of_problem(problem: &Problem, node: TreeNode) -> ShownNotice<'_> {
    ShownNotice {
        marker: problem.marker(),
        hosts: None,
        summary: &problem.summary,
        problem: Some(problem),
        node,
    }
}

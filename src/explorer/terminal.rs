//! Takes over the terminal, and gives it back as it was however the program ends.

use std::io::{self, BufWriter, Stdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{clipboard, cursor, execute};
use ratatui::backend::CrosstermBackend;

use super::{App, draw};

static TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Terminal {
    screen: ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    mouse: bool,
}

impl Terminal {
    pub fn take(mouse: bool) -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            // A panic on another thread would leave this one drawing on the restored screen.
            std::process::exit(101);
        }));
        // This starts listening for resizes, which would be lost between the first frame and the first read.
        crossterm::event::poll(Duration::ZERO)?;
        Self::enter(mouse)
    }

    fn enter(mouse: bool) -> io::Result<Self> {
        let output = BufWriter::with_capacity(1 << 16, io::stdout());
        let taken = Self {
            screen: ratatui::Terminal::new(CrosstermBackend::new(output))?,
            mouse,
        };
        terminal::enable_raw_mode()?;
        TAKEN.store(true, Ordering::SeqCst);
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            terminal::Clear(terminal::ClearType::All)
        )?;
        // Old Windows consoles lack it, and a paste then arrives as keys.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
        if mouse {
            execute!(io::stdout(), EnableMouseCapture)?;
        }
        Ok(taken)
    }

    pub fn draw(&mut self, app: &mut App) -> io::Result<()> {
        self.screen.draw(|frame| draw::screen(frame, app)).map(drop)
    }

    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(
            io::stdout(),
            clipboard::CopyToClipboard::to_clipboard_from(text)
        )
    }

    /// Gives the terminal back while `away` runs.
    pub fn lend(self, away: impl FnOnce()) -> io::Result<Self> {
        let mouse = self.mouse;
        drop(self);
        away();
        Self::enter(mouse)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// Safe to call twice. Each step is tried even if the one before it failed.
fn restore() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(io::stdout(), DisableMouseCapture);
        let _ = execute!(io::stdout(), DisableBracketedPaste);
        let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    /// The program has no way to panic on request, so this test runs itself in a pseudo-terminal and panics there.
    #[test]
    fn a_panic_leaves_the_terminal_as_it_was() {
        if std::env::var_os("PANIC_IN_TERMINAL").is_some() {
            let _terminal = super::Terminal::take(true).unwrap();
            std::thread::spawn(|| panic!("on purpose")).join().unwrap();
        }
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let before = pty.master.get_termios();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--nocapture", "a_panic_leaves_the_terminal_as_it_was"]);
        command.env("PANIC_IN_TERMINAL", "1");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let mut output = Vec::new();
        let _ = pty
            .master
            .try_clone_reader()
            .unwrap()
            .read_to_end(&mut output);
        assert_eq!(child.wait().unwrap().exit_code(), 101);

        let mut parser = vt100::Parser::new(200.try_into().unwrap(), 80.try_into().unwrap(), 0);
        parser.process(&output);
        let screen = parser.screen();
        assert!(String::from_utf8_lossy(&output).contains("\x1b[?1049h"));
        assert!(screen.contents().contains("on purpose"));
        assert!(!screen.alternate_screen() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(pty.master.get_termios(), before);
    }
}

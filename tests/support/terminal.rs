//! Runs a command in a real pseudo-terminal, and reads its screen through a terminal emulator.
#![allow(unsafe_code, reason = "it sends signals through the C library")]

use std::fs;
use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};

use super::run::squeezed;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The numbers by which a terminal reports the mouse.
const LEFT_BUTTON: u8 = 0;
const WHEEL_DOWN: u8 = 65;

pub mod keys {
    pub const UP: &str = "\x1b[A";
    pub const DOWN: &str = "\x1b[B";
    pub const RIGHT: &str = "\x1b[C";
    pub const LEFT: &str = "\x1b[D";
    pub const ENTER: &str = "\r";
    pub const ESCAPE: &str = "\x1b";
    pub const CTRL_C: &str = "\x03";
    pub const CTRL_U: &str = "\x15";
    pub const CTRL_Z: &str = "\x1a";
}

pub struct Terminal {
    master: Box<dyn MasterPty>,
    child: Box<dyn Child>,
    keyboard: Box<dyn Write>,
    chunks: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    /// Every byte that the program has written so far.
    pub output: Vec<u8>,
    settings_at_start: String,
}

fn size(columns: u16, rows: u16) -> PtySize {
    PtySize {
        cols: columns,
        rows,
        ..PtySize::default()
    }
}

fn cells(count: u16) -> NonZeroU16 {
    NonZeroU16::new(count).unwrap_or(NonZeroU16::MIN)
}

impl Terminal {
    pub fn start(command: &Command, columns: u16, rows: u16) -> Self {
        let pty = native_pty_system().openpty(size(columns, rows)).unwrap();
        let mut builder = CommandBuilder::new(command.get_program());
        builder.args(command.get_args());
        builder.env("TERM", "xterm-256color");
        builder.cwd(
            command
                .get_current_dir()
                .map_or_else(std::env::temp_dir, Into::into),
        );
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => builder.env(name, value),
                None => builder.env_remove(name),
            }
        }
        let settings_at_start = format!("{:?}", pty.master.get_termios());
        let child = pty.slave.spawn_command(builder).unwrap();

        let (sender, chunks) = mpsc::channel();
        let mut reader = pty.master.try_clone_reader().unwrap();
        std::thread::spawn(move || {
            let mut chunk = [0; 1 << 16];
            while let Ok(length @ 1..) = reader.read(&mut chunk)
                && sender.send(chunk[..length].to_vec()).is_ok()
            {}
        });
        let keyboard = pty.master.take_writer().unwrap();
        let emulator = vt100::Parser::new(cells(rows), cells(columns), 0);
        Self {
            master: pty.master,
            child,
            keyboard,
            chunks,
            emulator,
            output: Vec::new(),
            settings_at_start,
        }
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// The processes that the program has started and that are still there.
    pub fn workers(&self) -> Vec<u32> {
        let parent = format!("PPid:\t{}\n", self.pid());
        let is_child = |process: &fs::DirEntry| {
            let status = fs::read_to_string(process.path().join("status"));
            status.is_ok_and(|status| status.contains(&parent))
        };
        let children = fs::read_dir("/proc").unwrap().flatten().filter(is_child);
        children
            .filter_map(|child| child.file_name().to_str()?.parse().ok())
            .collect()
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Presses keys, and gives what the program then asks the terminal to put on the clipboard.
    #[track_caller]
    pub fn copies(&mut self, keys: &str) -> String {
        let start = self.output.len();
        let request = |terminal: &Self| {
            let output = String::from_utf8_lossy(&terminal.output[start..]);
            let (encoded, _) = output.split_once("\x1b]52;c;")?.1.split_once('\x1b')?;
            Some(encoded.to_owned())
        };
        self.press(keys)
            .wait_until("a copy", |terminal| request(terminal).is_some());
        String::from_utf8(BASE64_STANDARD.decode(request(self).unwrap()).unwrap()).unwrap()
    }

    /// Clicks on the first place where this text is shown.
    #[track_caller]
    pub fn click(&mut self, text: &str) -> &mut Self {
        self.use_mouse(LEFT_BUTTON, text)
    }

    /// Turns the wheel with the pointer on this text.
    #[track_caller]
    pub fn scroll_down(&mut self, text: &str) -> &mut Self {
        self.use_mouse(WHEEL_DOWN, text)
    }

    #[track_caller]
    fn use_mouse(&mut self, button: u8, text: &str) -> &mut Self {
        self.wait_until(&format!("{text:?}"), |terminal| {
            terminal.screen().contents().contains(text)
        });
        let screen = self.screen().contents();
        let mut lines = screen.lines().enumerate();
        let (row, line) = lines.find(|(_, line)| line.contains(text)).unwrap();
        let column = line[..line.find(text).unwrap()].chars().count();
        self.press(&format!("\x1b[<{button};{};{}M", column + 1, row + 1))
    }

    pub fn signal(&mut self, signal: i32) -> &mut Self {
        // SAFETY: `kill` takes no pointers, and the process is this terminal's own child.
        assert_eq!(unsafe { libc::kill(self.pid().cast_signed(), signal) }, 0);
        self
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.emulator
            .screen_mut()
            .set_size(cells(rows), cells(columns));
        self.master.resize(size(columns, rows)).unwrap();
        self
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.emulator.screen()
    }

    /// The screen's lines, with runs of spaces as one.
    pub fn text(&self) -> String {
        squeezed(
            &self
                .screen()
                .rows(0, self.screen().size().1.get())
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            assert!(
                self.receive(deadline),
                "never saw {what} on this screen:\n{}",
                self.screen().contents()
            );
        }
        self
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.wait_until(&format!("{text:?}"), |terminal| {
            terminal.text().contains(text)
        })
    }

    #[track_caller]
    pub fn loses(&mut self, text: &str) -> &mut Self {
        self.wait_until(&format!("the end of {text:?}"), |terminal| {
            !terminal.text().contains(text)
        })
    }

    /// Whether the screen, the mouse, the cursor and the line discipline are as they were at the start.
    pub fn is_restored(&self) -> bool {
        let screen = self.screen();
        !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste())
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
            && format!("{:?}", self.master.get_termios()) == self.settings_at_start
    }

    /// Waits for the program's end, and checks that it left the terminal as it found it.
    #[track_caller]
    pub fn ends(&mut self) -> ExitStatus {
        let deadline = Instant::now() + PATIENCE;
        while self.receive(deadline) {}
        assert!(
            Instant::now() < deadline,
            "it did not end:\n{}",
            self.screen().contents()
        );
        assert!(self.is_restored(), "the terminal was not restored");
        self.child.wait().unwrap()
    }

    /// Returns whether more output came.
    fn receive(&mut self, deadline: Instant) -> bool {
        let Ok(chunk) = self
            .chunks
            .recv_timeout(deadline.saturating_duration_since(Instant::now()))
        else {
            return false;
        };
        self.emulator.process(&chunk);
        self.output.extend(chunk);
        true
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.signal(libc::SIGKILL);
            let _ = self.child.wait();
        }
    }
}

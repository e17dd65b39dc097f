//! Runs the commands of one test, in this process and in a temporary folder.
//!
//! The stages of a pipeline run one after another, each on all that the one before it printed.

use std::fs::File;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tempfile::TempDir;

use super::command::{Call, Commands, Failure};
use super::shell::{self, Redirection, Stage, When};
use super::{builtin, eat};
use crate::Tool;

const NULL_DEVICE: &str = "/dev/null";

pub(super) struct Session<'a> {
    commands: &'a Commands,
    folder: TempDir,
    /// The value of each `%name`.
    paths: Vec<(&'static str, String)>,
}

/// Where a stream goes.
#[derive(Clone)]
enum Sink {
    Pipe,
    Nowhere,
    File(Rc<File>),
}

impl<'a> Session<'a> {
    /// `test` is an absolute path.
    pub fn new(test: &Path, commands: &'a Commands) -> io::Result<Self> {
        let folder = tempfile::tempdir()?;
        let name = test.file_name().unwrap_or_default().display().to_string();
        let source_folder = test.parent().unwrap_or(test).display().to_string();
        let paths = vec![
            ("s", test.display().to_string()),
            ("S", source_folder.clone()),
            ("p", source_folder),
            ("t", folder.path().join(format!("{name}.tmp")).display().to_string()),
            ("T", folder.path().display().to_string()),
            ("basename_t", name),
            ("%", "%".to_owned()),
        ];
        Ok(Self { commands, folder, paths })
    }

    pub fn run(&self, line: &str) -> Result<(), Failure> {
        let pipelines = shell::parse(line).map_err(Failure::Misused)?;
        let mut result = Ok(());
        for pipeline in pipelines {
            let runs = match pipeline.when {
                When::Always => true,
                When::AfterSuccess => result.is_ok(),
                When::AfterFailure => result.is_err(),
            };
            if runs {
                result = self.pipeline(&pipeline.stages);
            }
            if let Err(Failure::Misused(_)) = result {
                break;
            }
        }
        result
    }

    /// Fails if any stage does, with the report of the first.
    fn pipeline(&self, stages: &[Stage]) -> Result<(), Failure> {
        let (mut pipe, mut result) = (Vec::new(), Ok(()));
        for stage in stages {
            match self.stage(stage, &mut pipe) {
                Err(Failure::Misused(text)) => {
                    // An earlier failure may be the cause.
                    let earlier = result.err().map(Failure::into_text).unwrap_or_default();
                    return Err(Failure::Misused(earlier + &text));
                }
                ended => result = result.and(ended),
            }
        }
        result
    }

    /// Takes standard input from `pipe`, and leaves standard output there.
    fn stage(&self, stage: &Stage, pipe: &mut Vec<u8>) -> Result<(), Failure> {
        let words = stage.words.iter().map(|word| self.expand(word));
        let words: Vec<String> = words.collect::<Result<_, _>>()?;
        let mut stdin = std::mem::take(pipe);
        let [stdout, stderr] = self.redirect(&stage.redirections, &mut stdin)?;
        let directory = self.folder.path();
        let mut call =
            Call { args: &words, directory, stdin: &stdin, stdout: Vec::new(), stderr: Vec::new() };
        let result = self.call(&mut call);
        if let Err(Failure::Misused(_)) = result {
            return result;
        }

        // Diagnostics come first, as they do from `mlir-opt`, which buffers only its output.
        for (sink, bytes) in [(stderr, &call.stderr), (stdout, &call.stdout)] {
            match sink {
                Sink::Pipe => pipe.extend(bytes),
                Sink::Nowhere => {}
                Sink::File(file) => (&*file).write_all(bytes).map_err(cannot("write a file"))?,
            }
        }
        result.map_err(|it| it.map(|text| text + &String::from_utf8_lossy(&call.stderr)))
    }

    /// Returns where standard output and standard error go.
    fn redirect(
        &self,
        redirections: &[Redirection],
        stdin: &mut Vec<u8>,
    ) -> Result<[Sink; 2], Failure> {
        let mut sinks = [Sink::Pipe, Sink::Nowhere];
        for redirection in redirections {
            match redirection {
                Redirection::Input(path) => {
                    let read = std::fs::read(self.path(path)?);
                    *stdin = read.map_err(cannot(&format!("read `{path}`")))?;
                }
                Redirection::Output { stream, path, appends } => {
                    let mut options = File::options();
                    options.create(true).write(true).append(*appends).truncate(!appends);
                    let file = options.open(self.path(path)?);
                    let file = file.map_err(cannot(&format!("write `{path}`")))?;
                    sinks[*stream as usize] = Sink::File(Rc::new(file));
                }
                Redirection::Merge { stream, to } => {
                    sinks[*stream as usize] = sinks[*to as usize].clone();
                }
            }
        }
        Ok(sinks)
    }

    /// Runs the program that `call.args` starts with, after any `not`. The text of a
    /// `Failure::Failed` says how it ended; what it said itself is in `call.stderr`.
    fn call(&self, call: &mut Call<'_>) -> Result<(), Failure> {
        let nots = call.args.iter().take_while(|word| *word == "not").count();
        let must_panic = nots > 0 && call.args.get(nots).is_some_and(|word| word == "--crash");
        let Some((program, args)) = call.args[nots + usize::from(must_panic)..].split_first()
        else {
            return Err(Failure::Misused("`not` needs a command".to_owned()));
        };
        call.args = args;
        let name = program.rsplit('/').next().unwrap_or(program);
        let ended = catch_unwind(AssertUnwindSafe(|| match self.commands.get(name) {
            Some(command) => command(call),
            None if is_driver(name) => builtin::driver(Tool::new(), call),
            None => Err(self.unknown(program)),
        }));

        let must_fail = nots % 2 == 1;
        let (ending, message, is_right) = match ended {
            Ok(Err(Failure::Misused(text))) => return Err(Failure::Misused(text)),
            Ok(Err(Failure::Failed(text))) => ("failed", text, must_fail && !must_panic),
            Ok(Ok(())) => ("succeeded", String::new(), !must_fail && !must_panic),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
                ("panicked", text.to_owned(), must_panic)
            }
        };
        call.stderr.extend(message.as_bytes());
        if !message.is_empty() && !message.ends_with('\n') {
            call.stderr.push(b'\n');
        }
        let expected = match (must_panic, must_fail) {
            (true, _) => ", but it should panic",
            (_, true) => ", but it should fail",
            _ => "",
        };
        if is_right {
            Ok(())
        } else {
            Err(Failure::Failed(format!("`{name}` {ending}{expected}\n")))
        }
    }

    fn unknown(&self, program: &str) -> Failure {
        let known: Vec<_> = self.commands.keys().map(String::as_str).collect();
        Failure::Misused(format!(
            "`{program}` is no command of file tests, which start no process. They have `not`, `{}` \
             and any name that ends in `-opt`; `Suite::command` adds others",
            known.join("`, `")
        ))
    }

    fn path(&self, word: &str) -> Result<PathBuf, Failure> {
        Ok(self.folder.path().join(self.expand(word)?))
    }

    /// Replaces `%s` and its kin. That happens after the line is cut into words, so that a path may
    /// hold any character.
    fn expand(&self, word: &str) -> Result<String, Failure> {
        // An empty file does the same, on any system.
        if let Some(flag) = word.strip_suffix(NULL_DEVICE)
            && (flag.is_empty() || flag.ends_with('='))
        {
            let file = tempfile::NamedTempFile::new_in(&self.folder);
            let (_, path) = file.and_then(|it| Ok(it.keep()?)).map_err(cannot("make a file"))?;
            return Ok(format!("{flag}{}", path.display()));
        }
        let (mut expanded, mut rest) = (String::new(), word);
        while let Some((before, after)) = rest.split_once('%') {
            // `%{{.*}}` is a pattern for FileCheck.
            if after.starts_with('{') && !after.starts_with("{{") {
                return Err(Failure::Misused(format!("`%{after}` is not defined")));
            }
            rest = after;
            let value = self.paths.iter().find(|it| eat(&mut rest, it.0));
            expanded.extend([before, value.map_or("%", |it| &it.1)]);
        }
        Ok(expanded + rest)
    }
}

/// In `TOOL=my-opt`, a shell would see no program.
fn is_driver(name: &str) -> bool {
    name.ends_with("-opt") && !name.contains(['=', '#'])
}

fn cannot(action: &str) -> impl FnOnce(io::Error) -> Failure {
    move |cause| Failure::Misused(format!("cannot {action}: {cause}"))
}

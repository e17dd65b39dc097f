//! Files that hold IR together with the pipeline that is to run on it, in MLIR's format.

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once, PoisonError, Weak};

use clap::Args;
use ir_core::{
    Context, Error, Ir, OutputFile, PrintOptions, ResourceValue, Result, StringAttr, bail,
};

#[derive(Args)]
#[command(next_help_heading = "Reproducers")]
pub(crate) struct ReproducerFlags {
    /// If a pass fails or panics, write the input and the pipeline to FILE
    #[arg(long = "mlir-pass-pipeline-crash-reproducer", value_name = "FILE")]
    pub on_failure: Option<PathBuf>,
    /// Put only the pass that failed into that file, with the IR that it was given
    #[arg(long = "mlir-pass-pipeline-local-reproducer", requires = "on_failure")]
    pub is_local: bool,
    /// Write the input and the pipeline to FILE, whether a pass fails or not
    #[arg(long = "mlir-generate-reproducer", value_name = "FILE")]
    pub always: Option<PathBuf>,
    /// Run the pipeline that the input holds, before the passes that flags name
    #[arg(long)]
    pub run_reproducer: bool,
}

const GROUP: &str = "mlir_reproducer";

/// How the passes of a reproducer are run.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub disable_threading: bool,
    pub verify_each: bool,
}

/// Takes the reproducer out of the resources of `context`, into `settings`. Returns its pipeline.
pub(crate) fn take(context: &Context, settings: &mut Settings) -> Result<Option<String>> {
    let mut pipeline = None;
    for entry in context.resources().take_external(StringAttr::new(GROUP)) {
        match (entry.key.as_str(), entry.value) {
            ("pipeline", ResourceValue::String(text)) => {
                pipeline = Some(String::from_utf8_lossy(&text).into_owned());
            }
            ("disable_threading", ResourceValue::Bool(value)) => {
                settings.disable_threading |= value
            }
            ("verify_each", ResourceValue::Bool(value)) => settings.verify_each = value,
            (key, _) => bail!(
                "cannot use `{key}` of `{GROUP}`, which takes the string `pipeline` and the \
                 booleans `disable_threading` and `verify_each`"
            ),
        }
    }
    Ok(pipeline)
}

/// A file that is yet to be written.
pub(crate) struct Reproducer {
    path: PathBuf,
    text: Vec<u8>,
}

impl Reproducer {
    pub fn new(
        path: PathBuf,
        ir: &Ir,
        pipeline: &dyn Display,
        settings: Settings,
        locations: bool,
    ) -> Self {
        let (resources, group) = (ir.context().resources(), StringAttr::new(GROUP));
        let earlier = resources.take_external(group);
        for (key, value) in [
            ("pipeline", ResourceValue::String(pipeline.to_string().into())),
            ("disable_threading", ResourceValue::Bool(settings.disable_threading)),
            ("verify_each", ResourceValue::Bool(settings.verify_each)),
        ] {
            resources.add_external(group, StringAttr::new(key), value);
        }
        let (mut text, mut options) = (Vec::new(), PrintOptions::default());
        options.debug_info = locations;
        options.generic = ir.context().capture(|| ir.root().verify(ir)).0.is_err();
        ir.root().print(ir, &options, &mut text).expect("writing to memory cannot fail");
        resources.take_external(group);
        earlier.into_iter().for_each(|it| resources.add_external(group, it.key, it.value));
        Self { path, text }
    }

    pub fn write(&self) -> Result {
        let written = OutputFile::create(&self.path).and_then(|mut file| {
            file.file().write_all(&self.text)?;
            file.commit()
        });
        written
            .map_err(|cause| Error::new(format!("cannot write `{}`: {cause}", self.path.display())))
    }

    /// Has the file written if a thread panics while the result lives. A hook does that, because a
    /// release build aborts without unwinding.
    pub fn arm(self) -> Arc<Self> {
        static ARMED: Mutex<Vec<Weak<Reproducer>>> = Mutex::new(Vec::new());
        static HOOK: Once = Once::new();
        let armed = || ARMED.lock().unwrap_or_else(PoisonError::into_inner);
        HOOK.call_once(|| {
            let earlier = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                earlier(panic);
                for reproducer in armed().drain(..).filter_map(|it| it.upgrade()) {
                    let _ = match reproducer.write() {
                        Ok(()) => {
                            writeln!(std::io::stderr(), "note: {}", written(&reproducer.path))
                        }
                        Err(error) => writeln!(std::io::stderr(), "error: {}", error.message),
                    };
                }
            }));
        });
        let (reproducer, mut armed) = (Arc::new(self), armed());
        armed.retain(|it| it.strong_count() > 0);
        armed.push(Arc::downgrade(&reproducer));
        reproducer
    }
}

/// What is said once the file at `path` is written. Scripts look for these words.
pub(crate) fn written(path: &Path) -> String {
    format!("reproducer generated at `{}`", path.display())
}

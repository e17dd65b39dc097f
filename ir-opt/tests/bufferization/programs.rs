//! Writes random programs on tensors of eight and of four elements. They never read an undefined
//! element, and every loop ends.

use fastrand::Rng;

const WHOLE: &str = "tensor<8xi64>";
const HALF: &str = "tensor<4xi64>";
/// It has four elements, which only the running program knows.
const DYNAMIC: &str = "tensor<?xi64>";
const SCALAR: &str = "i64";
const BUFFERS: [&str; 3] = ["memref<8xi64>", "memref<4xi64>", "memref<?xi64>"];

type Ty = &'static str;

/// What a program may have. Each level adds to the one before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    /// Calls, and nothing that keeps an op from running.
    Straight,
    /// Loops, branches, choices and dynamic sizes. The external function `@four` gives 4.
    Dynamic,
    /// `bufferization.dealloc_tensor`, on some paths or on all.
    Frees,
}

struct Writer {
    level: Level,
    rng: Rng,
    text: String,
    names: usize,
    /// The values that can be used, with their types.
    scope: Vec<(String, Ty)>,
    empties: Vec<(String, Ty)>,
    functions: Vec<(String, Vec<Ty>, Vec<Ty>)>,
    depth: usize,
    parallel_depth: usize,
    /// Whether the current region may have several blocks.
    may_branch: bool,
}

macro_rules! line {
    ($writer:ident, $($format:tt)*) => {{
        let line = format!($($format)*);
        $writer.text += &line;
        $writer.text.push('\n');
    }};
}

macro_rules! define {
    ($writer:ident, $ty:expr, $($format:tt)*) => {{
        let op = format!($($format)*);
        $writer.define(&[$ty], &op).remove(0)
    }};
}

pub fn generate(seed: u64, level: Level) -> String {
    let mut w = Writer {
        level,
        rng: Rng::with_seed(seed),
        text: "func.func private @print(i64)\nfunc.func private @four() -> index\n".into(),
        names: 0,
        scope: Vec::new(),
        empties: Vec::new(),
        functions: Vec::new(),
        depth: 0,
        parallel_depth: 0,
        may_branch: true,
    };
    for number in 0..w.rng.usize(0..3) {
        let (name, inputs, results) = (format!("@f{number}"), w.types(), w.types());
        w.function(&name, &inputs, &results);
        w.functions.push((name, inputs, results));
    }
    w.function("@main", &[], &[]);
    w.text
}

fn pairs(names: &[String], between: &str, others: &[impl AsRef<str>]) -> String {
    let pairs = names.iter().zip(others).map(|(a, b)| format!("{a}{between}{}", b.as_ref()));
    pairs.collect::<Vec<_>>().join(", ")
}

/// Values.
impl Writer {
    fn name(&mut self, sigil: char) -> String {
        self.names += 1;
        format!("{sigil}v{}", self.names)
    }

    fn declare(&mut self, types: &[Ty]) -> Vec<String> {
        let names: Vec<String> = types.iter().map(|_| self.name('%')).collect();
        self.scope.extend(names.iter().cloned().zip(types.iter().copied()));
        names
    }

    fn define(&mut self, types: &[Ty], op: &str) -> Vec<String> {
        let names = self.declare(types);
        line!(self, "{} = {op}", names.join(", "));
        names
    }

    fn ty(&mut self) -> Ty {
        match self.rng.u8(0..7) {
            0..3 => WHOLE,
            3 | 4 if self.level >= Level::Dynamic => DYNAMIC,
            _ => HALF,
        }
    }

    fn types(&mut self) -> Vec<Ty> {
        (0..self.rng.usize(1..4)).map(|_| self.ty()).collect()
    }

    /// A value of the type, most often the latest.
    fn pick(&mut self, ty: Ty) -> String {
        let known: Vec<&String> =
            self.scope.iter().filter(|it| it.1 == ty).map(|it| &it.0).collect();
        let chosen = if self.rng.bool() { known.last().copied() } else { self.rng.choice(known) };
        match chosen.filter(|_| self.rng.u8(0..if ty == SCALAR { 2 } else { 12 }) > 0) {
            Some(name) => name.clone(),
            None => self.source(ty),
        }
    }

    fn pick_all(&mut self, types: &[Ty]) -> Vec<String> {
        types.iter().map(|ty| self.pick(ty)).collect()
    }

    fn source(&mut self, ty: Ty) -> String {
        let (number, size) = (self.rng.i64(0..999), if ty == WHOLE { 8 } else { 4 });
        let list: Vec<i64> = (number..number + size).collect();
        match self.rng.u8(0..5) {
            _ if ty == SCALAR => define!(self, ty, "arith.constant {number} : i64"),
            0 if ty == DYNAMIC => {
                define!(self, ty, "tensor.splat {}[%four] : {ty}", self.pick(SCALAR))
            }
            1 | 2 if ty == DYNAMIC => {
                define!(self, ty, "tensor.cast {} : {HALF} to {ty}", self.pick(HALF))
            }
            _ if ty == DYNAMIC => {
                let (whole, window) = (self.pick(WHOLE), self.dynamic_window());
                define!(self, ty, "tensor.extract_slice {whole}{window} : {WHOLE} to {ty}")
            }
            0 => define!(self, ty, "arith.constant dense<{number}> : {ty}"),
            1 => define!(self, ty, "arith.constant dense<{list:?}> : {ty}"),
            2 => define!(self, ty, "tensor.splat {} : {ty}", self.pick(SCALAR)),
            _ => {
                let elements = self.pick_all(&vec![SCALAR; list.len()]).join(", ");
                define!(self, ty, "tensor.from_elements {elements} : {ty}")
            }
        }
    }

    /// An index below four.
    fn index(&mut self) -> String {
        let known =
            self.scope.iter().filter(|it| it.1 == "index").map(|it| it.0.clone()).next_back();
        known.filter(|_| self.rng.bool()).unwrap_or_else(|| format!("%c{}", self.rng.u8(0..4)))
    }

    fn condition(&mut self) -> String {
        let (a, b) = (self.extract(), self.pick(SCALAR));
        define!(self, "i1", "arith.cmpi slt, {a}, {b} : i64")
    }

    /// A tensor whose contents do not matter.
    fn dest(&mut self, ty: Ty) -> String {
        let known = self.empties.iter().rfind(|it| it.1 == ty).map(|it| it.0.clone());
        match (self.rng.u8(0..4), known) {
            (0, _) => self.pick(ty),
            (1 | 2, Some(known)) => known,
            _ => {
                let name = define!(self, "empty", "tensor.empty({}) : {ty}", self.sizes(ty));
                self.empties.push((name.clone(), ty));
                name
            }
        }
    }

    /// The dynamic sizes of a new tensor or buffer.
    fn sizes(&mut self, ty: Ty) -> String {
        match self.rng.bool() {
            _ if ty != DYNAMIC => String::new(),
            true => "%four".into(),
            false => define!(self, "size", "tensor.dim {}, %c0 : {ty}", self.pick(ty)),
        }
    }

    fn dynamic_window(&mut self) -> String {
        let size = self.sizes(DYNAMIC);
        self.window().replace("] [4] [", &format!("] [{size}] ["))
    }

    fn window(&mut self) -> String {
        match self.rng.u8(0..6) {
            0 => format!("[{}] [4] [2]", self.rng.u8(0..2)),
            1 | 2 => format!("[{}] [4] [1]", self.index()),
            choice => format!("[{}] [4] [1]", (choice - 3) * 2),
        }
    }
}

/// Ops without regions.
impl Writer {
    fn extract(&mut self) -> String {
        let ty = self.ty();
        define!(self, SCALAR, "tensor.extract {}[{}] : {ty}", self.pick(ty), self.index())
    }

    fn insert(&mut self, ty: Ty, into: &str) -> String {
        define!(
            self,
            ty,
            "tensor.insert {} into {into}[{}] : {ty}",
            self.pick(SCALAR),
            self.index()
        )
    }

    fn slice(&mut self, whole: &str, window: &str) -> String {
        define!(self, HALF, "tensor.extract_slice {whole}{window} : {WHOLE} to {HALF}")
    }

    fn insert_slice(&mut self, half: &str, whole: &str, window: &str) -> String {
        define!(
            self,
            WHOLE,
            "tensor.insert_slice {half} into {whole}{window} : {HALF} into {WHOLE}"
        )
    }

    fn update_two_slices(&mut self) {
        let (whole, windows) = (self.pick(WHOLE), [self.window(), self.window()]);
        let halves = windows.each_ref().map(|window| self.slice(&whole, window));
        let [a, b] =
            halves.map(|half| if self.rng.u8(0..4) > 0 { self.insert(HALF, &half) } else { half });
        let first = self.insert_slice(&a, &whole, &windows[0]);
        self.scope.pop_if(|_| self.rng.bool());
        self.insert_slice(&b, &first, &windows[1]);
    }

    fn generic(&mut self, ty: Ty) {
        let (inputs, accumulates) = (self.pick_all(&[ty, ty]).join(", "), self.rng.u8(0..3) == 0);
        let dest = if accumulates { self.pick(ty) } else { self.dest(ty) };
        let reversed = if ty == WHOLE { "7 - i" } else { "3 - i" };
        let maps = ["i", if self.rng.u8(0..3) == 0 { reversed } else { "i" }, "i"];
        let maps = maps.map(|index| format!("affine_map<(i) -> ({index})>")).join(", ");
        let other = if accumulates { "%old" } else { "%a" };
        define!(
            self,
            ty,
            "linalg.generic {{indexing_maps = [{maps}], iterator_types = [\"parallel\"]}} \
             ins({inputs} : {ty}, {ty}) outs({dest} : {ty}) {{\n^bb0(%a: i64, %b: i64, %old: i64):\n\
             %d = arith.subi %a, %b : i64\n%s = arith.addi %d, {other} : i64\nlinalg.yield %s : i64\n}} -> {ty}"
        );
    }

    /// Makes a tensor of a static size from a dynamic one.
    fn make_static(&mut self, part: &str) {
        if self.rng.bool() {
            define!(self, HALF, "tensor.cast {part} : {DYNAMIC} to {HALF}");
        } else {
            let (whole, window) = (self.pick(WHOLE), self.dynamic_window());
            define!(
                self,
                WHOLE,
                "tensor.insert_slice {part} into {whole}{window} : {DYNAMIC} into {WHOLE}"
            );
        }
    }

    /// Pads four elements to eight, with one value or with those of another tensor.
    fn pad(&mut self, ty: Ty, part: &str) {
        let amounts = match self.rng.u8(0..8) {
            low @ 0..5 => format!("low[{low}] high[{}]", 4 - low),
            _ => {
                let low = self.index();
                format!(
                    "low[{low}] high[{}]",
                    define!(self, "size", "arith.subi %c4, {low} : index")
                )
            }
        };
        let (at, mut element, mut body) = (self.name('%'), self.pick(SCALAR), String::new());
        if self.rng.bool() {
            element = self.name('%');
            body = format!("{element} = tensor.extract {}[{at}] : {WHOLE}\n", self.pick(WHOLE));
        }
        define!(
            self,
            WHOLE,
            "tensor.pad {part} {amounts} {{\n^bb0({at}: index):\n{body}tensor.yield {element} : i64\n}} : {ty} to {WHOLE}"
        );
    }

    /// Frees a tensor, which may well be used again, or a copy of it after some more ops.
    fn free(&mut self, ty: Ty, mut tensor: String) {
        if self.rng.bool() {
            tensor = define!(self, ty, "bufferization.alloc_tensor() copy({tensor}) : {ty}");
            self.ops(1);
        }
        line!(self, "bufferization.dealloc_tensor {tensor} : {ty}");
    }

    /// Puts a tensor into a memref, takes it out, and later changes the memref.
    fn through_memory(&mut self, ty: Ty) {
        let buffer = BUFFERS[[WHOLE, HALF, DYNAMIC].iter().position(|&it| it == ty).unwrap()];
        let memory = define!(self, buffer, "memref.alloc({}) : {buffer}", self.sizes(ty));
        let put = |w: &mut Self, flags: &str| {
            line!(
                w,
                "bufferization.materialize_in_destination {} in {flags} {memory} : ({ty}, {buffer}) -> ()",
                w.pick(ty)
            );
        };
        let flags = self.rng.choice(["writable", "restrict writable"]).unwrap();
        put(self, flags);
        let flags = self.rng.choice(["", "restrict", "restrict writable"]).unwrap();
        define!(self, ty, "bufferization.to_tensor {memory} {flags} : {buffer} to {ty}");
        self.ops(2);
        match self.rng.bool() {
            true => put(self, "writable"),
            false => self.store(),
        }
    }

    fn store(&mut self) {
        let Some((memory, ty)) = self.scope.iter().rfind(|it| BUFFERS.contains(&it.1)).cloned()
        else {
            return;
        };
        // Iterations of a parallel loop would race.
        if self.parallel_depth == 0 {
            line!(self, "memref.store {}, {memory}[{}] : {ty}", self.pick(SCALAR), self.index());
        }
    }

    fn print(&mut self, ty: Ty, tensor: &str) {
        for index in 0..if ty == WHOLE { 8 } else { 4 } {
            let element = define!(self, "printed", "tensor.extract {tensor}[%c{index}] : {ty}");
            line!(self, "func.call @print({element}) : (i64) -> ()");
        }
    }

    fn call(&mut self, function: usize) {
        let (name, inputs, results) = self.functions[function].clone();
        let arguments = self.pick_all(&inputs).join(", ");
        let op = format!(
            "func.call {name}({arguments}) : ({}) -> ({})",
            inputs.join(", "),
            results.join(", ")
        );
        self.define(&results, &op);
    }

    fn ops(&mut self, most: usize) {
        for _ in 0..self.rng.usize(most / 2..=most) {
            let (ty, window) = (self.ty(), self.window());
            let choices = match self.level {
                _ if self.depth > 2 => 22,
                Level::Straight => 23,
                _ => 29 + 3 * usize::from(self.may_branch),
            };
            let (choice, tensor) = (self.rng.usize(0..choices), self.pick(ty));
            match choice {
                0..3 => _ = self.insert(ty, &tensor),
                3 => self.store(),
                4 => self.print(ty, &tensor),
                5 if ty == WHOLE => _ = self.slice(&tensor, &window),
                5 | 6 => {
                    let [half, whole] = [HALF, WHOLE].map(|ty| self.pick(ty));
                    self.insert_slice(&half, &whole, &window);
                }
                7 | 8 => self.update_two_slices(),
                9..12 => self.generic(ty),
                12 if self.level == Level::Straight => {}
                12 => {
                    _ = define!(
                        self,
                        ty,
                        "arith.select {}, {tensor}, {} : {ty}",
                        self.condition(),
                        self.pick(ty)
                    )
                }
                13 => _ = define!(self, ty, "arith.subi {tensor}, {} : {ty}", self.pick(ty)),
                14 => {
                    _ = define!(
                        self,
                        ty,
                        "linalg.fill ins({} : i64) outs({} : {ty}) -> {ty}",
                        self.pick(SCALAR),
                        self.dest(ty)
                    )
                }
                15 => {
                    _ = define!(
                        self,
                        ty,
                        "linalg.copy ins({tensor} : {ty}) outs({} : {ty}) -> {ty}",
                        self.dest(ty)
                    )
                }
                16 => {
                    let halves = self.pick_all(&[HALF, HALF]).join(", ");
                    define!(
                        self,
                        WHOLE,
                        "tensor.concat dim(0) {halves} : ({HALF}, {HALF}) -> {WHOLE}"
                    );
                }
                17 | 18 if self.functions.is_empty() => {}
                17 | 18 => {
                    let function = self.rng.usize(..self.functions.len());
                    self.call(function);
                }
                19 if self.level < Level::Frees => {}
                19 => self.free(ty, tensor),
                20 | 21 if ty == WHOLE => {}
                21 if ty == DYNAMIC => self.make_static(&tensor),
                20 | 21 => self.pad(ty, &tensor),
                22 => self.through_memory(ty),
                23 | 24 => self.for_loop(),
                25 => self.while_loop(),
                26 => self.if_else(),
                27 | 28 => self.tiles(choice == 27),
                29 => self.diamond(),
                _ => self.branch_loop(),
            }
        }
    }
}

/// Control flow.
impl Writer {
    /// The text that `write` adds. What it defines goes out of scope.
    fn nested(&mut self, may_branch: bool, write: impl FnOnce(&mut Self)) -> String {
        let (text, outer) =
            (std::mem::take(&mut self.text), std::mem::replace(&mut self.may_branch, may_branch));
        let (scope, empties) = (self.scope.len(), self.empties.len());
        self.depth += 1;
        write(self);
        self.depth -= 1;
        self.scope.truncate(scope);
        self.empties.truncate(empties);
        self.may_branch = outer;
        std::mem::replace(&mut self.text, text)
    }

    /// Some ops, and then the tensors to hand on.
    fn body(&mut self, types: &[Ty]) -> String {
        self.ops(4);
        self.pick_all(types).join(", ")
    }

    fn function(&mut self, name: &str, inputs: &[Ty], results: &[Ty]) {
        let text = self.nested(true, |w| {
            w.depth -= 1;
            let arguments = pairs(&w.declare(inputs), ": ", inputs);
            line!(w, "func.func private {name}({arguments}) -> ({}) {{", results.join(", "));
            (0..9).for_each(|index| line!(w, "%c{index} = arith.constant {index} : index"));
            line!(w, "%four = func.call @four() : () -> index");
            w.ops(if results.is_empty() { 12 } else { 4 });
            if results.is_empty() {
                (0..w.functions.len()).for_each(|function| w.call(function));
            }
            for ty in if results.is_empty() {
                vec![WHOLE, WHOLE, HALF, w.ty(), w.ty()]
            } else {
                Vec::new()
            } {
                let tensor = w.pick(ty);
                w.print(ty, &tensor);
            }
            let colon = if results.is_empty() { "" } else { ":" };
            line!(
                w,
                "return {} {colon} {}\n}}",
                w.pick_all(results).join(", "),
                results.join(", ")
            );
            w.depth += 1;
        });
        self.text += &text;
    }

    fn for_loop(&mut self) {
        let types = self.types();
        let (starts, listed, trips) = (self.pick_all(&types), types.join(", "), self.rng.u8(0..4));
        let op = self.nested(false, |w| {
            let (index, carried) =
                (w.declare(&["index"]).remove(0), pairs(&w.declare(&types), " = ", &starts));
            line!(
                w,
                "scf.for {index} = %c0 to %c{trips} step %c1 iter_args({carried}) -> ({listed}) {{"
            );
            line!(w, "scf.yield {} : {listed}\n}}", w.body(&types));
        });
        self.define(&types, &op);
    }

    fn while_loop(&mut self) {
        let (before, after) = (self.types(), self.types());
        let (starts, trips) = (self.pick_all(&before), self.rng.u8(0..4));
        let [inputs, outputs] =
            [&before, &after].map(|types| format!("index, {}", types.join(", ")));
        let test = self.nested(false, |w| {
            let (count, carried) = (w.name('%'), pairs(&w.declare(&before), " = ", &starts));
            line!(w, "scf.while ({count} = %c0, {carried}) : ({inputs}) -> ({outputs}) {{");
            let more = define!(w, "i1", "arith.cmpi slt, {count}, %c{trips} : index");
            line!(w, "scf.condition({more}) {count}, {} : {outputs}", w.body(&after));
        });
        let body = self.nested(false, |w| {
            let count = w.name('%');
            line!(
                w,
                "}} do {{\n^bb0({count}: index, {}):",
                pairs(&w.declare(&after), ": ", &after)
            );
            let next = define!(w, "count", "arith.addi {count}, %c1 : index");
            line!(w, "scf.yield {next}, {} : {inputs}\n}}", w.body(&before));
        });
        self.define(&[&["count"], &after[..]].concat(), &(test + &body));
    }

    fn if_else(&mut self) {
        let (types, condition) = (self.types(), self.condition());
        let listed = types.join(", ");
        let [yes, no] = [(); 2]
            .map(|()| self.nested(false, |w| line!(w, "scf.yield {} : {listed}", w.body(&types))));
        self.define(
            &types,
            &format!("scf.if {condition} -> ({listed}) {{\n{yes}}} else {{\n{no}}}"),
        );
    }

    /// A loop that computes one half of a tensor in each iteration.
    fn tiles(&mut self, is_parallel: bool) {
        let start = self.pick(WHOLE);
        let op = self.nested(false, |w| {
            let (at, out) = (w.name('%'), w.declare(&[WHOLE]).remove(0));
            w.scope.pop_if(|_| w.rng.bool());
            match is_parallel {
                true => line!(w, "scf.forall ({at}) = (0) to (8) step (4) shared_outs({out} = {start}) -> {WHOLE} {{"),
                false => line!(w, "scf.for {at} = %c0 to %c8 step %c4 iter_args({out} = {start}) -> {WHOLE} {{"),
            }
            let (window, from) = (format!("[{at}] [4] [1]"), if w.rng.u8(0..4) > 0 { &out } else { &start });
            w.slice(from, &window);
            w.parallel_depth += usize::from(is_parallel);
let half = w.body(&[HALF]);
w.parallel_depth -= usize::from(is_parallel);
            let insert = format!("tensor.parallel_insert_slice {half} into {out}{window} : {HALF} into {WHOLE}");
            match is_parallel {
                true => line!(w, "scf.forall.in_parallel {{\n{insert}\n}}\n}}"),
                false => line!(w, "scf.yield {} : {WHOLE}\n}}", w.insert_slice(&half, &out, &window)),
            }
        });
        self.define(&[WHOLE], &op);
    }

    fn diamond(&mut self) {
        let (types, condition, [yes, no, join]) =
            (self.types(), self.condition(), ['^'; 3].map(|it| self.name(it)));
        line!(self, "cf.cond_br {condition}, {yes}, {no}");
        for label in [yes, no] {
            let arm = self.nested(true, |w| {
                line!(w, "cf.br {join}({} : {})", w.body(&types), types.join(", "))
            });
            line!(self, "{label}:\n{arm}");
        }
        line!(self, "{join}({}):", pairs(&self.declare(&types), ": ", &types));
    }

    /// A loop of blocks, with two ways back and sometimes a second way out.
    fn branch_loop(&mut self) {
        let (types, [head, body, exit]) = (self.types(), ['^'; 3].map(|it| self.name(it)));
        let (listed, count, trips) = (types.join(", "), self.name('%'), self.rng.u8(0..4));
        line!(self, "cf.br {head}(%c0, {} : index, {listed})", self.pick_all(&types).join(", "));
        line!(self, "{head}({count}: index, {}):", pairs(&self.declare(&types), ": ", &types));
        self.depth += 1;
        self.ops(1);
        self.depth -= 1;
        let more = define!(self, "i1", "arith.cmpi slt, {count}, %c{trips} : index");
        let done = define!(self, "i1", "arith.cmpi slt, %c{trips}, {count} : index");
        match self.rng.bool() {
            true => line!(self, "cf.cond_br {more}, {body}, {exit}"),
            false => line!(self, "cf.cond_br {done}, {exit}, {body}"),
        }
        let text = self.nested(true, |w| {
            let next = define!(w, "count", "arith.addi {count}, %c1 : index");
            let [first, second] = [w.body(&types), w.pick_all(&types).join(", ")]
                .map(|it| format!("{head}({next}, {it} : index, {listed})"));
            match w.rng.u8(0..4) {
                0 => line!(w, "cf.cond_br {}, {first}, {second}", w.condition()),
                1 => line!(w, "cf.cond_br {}, {first}, {exit}", w.condition()),
                _ => line!(w, "cf.br {first}"),
            }
        });
        line!(self, "{body}:\n{text}{exit}:");
    }
}

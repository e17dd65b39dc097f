//! Runs the random programs, on tensors, on buffers or on both. It refuses what is undefined: a read
//! of an element that was never set, a write to a constant, an overlapping copy, and a race.

use dialect_linalg::Structured;
use ir_core::prelude::*;

/// What a call of `@main` prints.
pub fn run(ir: &Ir) -> Result<Vec<i64>> {
    let mut machine = Machine {
        ir,
        cells: Vec::new(),
        values: SideTable::default(),
        iterations: Vec::new(),
        loops: 0,
        printed: Vec::new(),
    };
    machine.region(ir.root().symbol(ir, "main").unwrap().regions(ir)[0], Vec::new())?;
    Ok(machine.printed)
}

/// A parallel loop's run, and one iteration of it.
type Iteration = (usize, i64);

#[derive(Default)]
struct Cell {
    value: Option<i64>,
    is_constant: bool,
    readers: Vec<Iteration>,
    writers: Vec<Iteration>,
}

/// The cells of a tensor or buffer. A scalar is its own one entry.
type Data = Vec<i64>;

struct Machine<'a> {
    ir: &'a Ir,
    cells: Vec<Cell>,
    values: SideTable<Value, Data>,
    iterations: Vec<Iteration>,
    loops: usize,
    printed: Vec<i64>,
}

/// Memory.
impl Machine<'_> {
    fn allocate(
        &mut self,
        values: impl IntoIterator<Item = Option<i64>>,
        is_constant: bool,
    ) -> Data {
        let first = self.cells.len();
        self.cells.extend(values.into_iter().map(|value| Cell {
            value,
            is_constant,
            ..Cell::default()
        }));
        (first as i64..self.cells.len() as i64).collect()
    }

    fn check_race(&self, others: &[Iteration]) -> Result {
        let is_rival =
            |other: &Iteration| self.iterations.iter().any(|own| own.0 == other.0 && own != other);
        ensure!(!others.iter().any(is_rival), "two iterations race");
        Ok(())
    }

    fn read(&mut self, cell: i64) -> Result<Option<i64>> {
        self.check_race(&self.cells[cell as usize].writers)?;
        self.cells[cell as usize].readers.extend(&self.iterations);
        Ok(self.cells[cell as usize].value)
    }

    fn read_all(&mut self, cells: &[i64]) -> Result<Vec<Option<i64>>> {
        cells.iter().map(|&cell| self.read(cell)).collect()
    }

    fn write(&mut self, cell: i64, value: Option<i64>) -> Result {
        let Cell { is_constant, readers, writers, .. } = &self.cells[cell as usize];
        ensure!(!is_constant, "a constant is written");
        self.check_race(readers).and(self.check_race(writers))?;
        self.cells[cell as usize].writers.extend(&self.iterations);
        self.cells[cell as usize].value = value;
        Ok(())
    }

    fn copy(&mut self, from: &[i64], to: &[i64]) -> Result {
        ensure!(!from.iter().any(|cell| to.contains(cell)), "a copy overlaps");
        let values = self.read_all(from)?;
        to.iter().zip(values).try_for_each(|(&cell, value)| self.write(cell, value))
    }

    fn duplicate(&mut self, cells: &[i64]) -> Result<Data> {
        self.read_all(cells).map(|values| self.allocate(values, false))
    }

    /// The cells that a write to `value` goes to: new ones for a tensor.
    fn target(&mut self, value: Value) -> Result<Data> {
        let cells = self.values[value].clone();
        if value.ty(self.ir).is_tensor() { self.duplicate(&cells) } else { Ok(cells) }
    }

    fn window(&self, op: Op, cells: &[i64]) -> Data {
        let slice = op.interface::<dyn SliceLike>(self.ir).unwrap().slice(self.ir);
        let number = |it: Mixed| {
            it.constant_int(self.ir).unwrap_or_else(|| self.values[it.as_value().unwrap()][0])
        };
        let [offset, size, stride] =
            [slice.offsets[0], slice.sizes[0], slice.strides[0]].map(number);
        (0..size).map(|index| cells[(offset + index * stride) as usize]).collect()
    }
}

/// Ops.
impl Machine<'_> {
    fn data(&self, values: &[Value]) -> Vec<Data> {
        values.iter().map(|&value| self.values[value].clone()).collect()
    }

    /// Runs a region, and returns the operands of the op that leaves it.
    fn region(&mut self, region: Region, mut arguments: Vec<Data>) -> Result<Vec<Data>> {
        let (ir, mut block) = (self.ir, region.entry(self.ir).unwrap());
        loop {
            block
                .arguments(ir)
                .iter()
                .zip(arguments)
                .for_each(|(&it, data)| self.values[it] = data);
            let end = block.last_op(ir).unwrap();
            for op in block.ops(ir).filter(|&op| op != end || !op.has_trait::<Terminator>(ir)) {
                let results = self.op(op).map_err(|error| op.blame(ir, error))?;
                op.results(ir).iter().zip(results).for_each(|(&it, data)| self.values[it] = data);
            }
            let operands = self.data(end.operands(ir));
            let taken = match end.name(ir) {
                "cf.br" => 0,
                "cf.cond_br" => usize::from(operands[0][0] == 0),
                "scf.forall.in_parallel" if end.walk(ir).count() > 1 => {
                    return self.region(end.regions(ir)[0], Vec::new());
                }
                _ => return Ok(operands),
            };
            (block, arguments) = (
                end.successors(ir)[taken],
                operands[end.successor_operands(ir, taken).unwrap()].to_vec(),
            );
        }
    }

    fn op(&mut self, op: Op) -> Result<Vec<Data>> {
        let (ir, a) = (self.ir, self.data(op.operands(self.ir)));
        let size = op.result_types(ir).next().and_then(Type::element_count).unwrap_or(0) as usize;
        let elements = |attr: Option<Attr>| {
            attr.unwrap()
                .cast::<DenseElementsAttr>()
                .unwrap()
                .to_i64s()
                .unwrap()
                .into_iter()
                .map(Some)
        };
        Ok(vec![match op.name(ir) {
            "arith.constant" if size > 0 => self.allocate(elements(op.constant(ir)), true),
            "arith.constant" => vec![op.results(ir)[0].constant_int(ir).unwrap()],
            "arith.subi" if size > 0 => {
                let pairs = self.read_all(&a[0])?.into_iter().zip(self.read_all(&a[1])?);
                self.allocate(pairs.map(|(a, b)| Some(a?.wrapping_sub(b?))), false)
            }
            "arith.addi" => vec![a[0][0].wrapping_add(a[1][0])],
            "arith.subi" => vec![a[0][0].wrapping_sub(a[1][0])],
            "arith.cmpi" => vec![(a[0][0] < a[1][0]).into()],
            "arith.select" => a[2 - a[0][0] as usize].clone(),
            "memref.get_global" => {
                let global = op.resolve_symbol(
                    ir,
                    op.attr(ir, "name").unwrap().cast::<SymbolRefAttr>().unwrap(),
                );
                self.allocate(elements(global.unwrap().attr(ir, "initial_value")), true)
            }
            "tensor.empty" | "memref.alloc" => self.allocate(vec![None; size], false),
            "tensor.splat" => self.allocate(vec![Some(a[0][0]); size], false),
            "tensor.from_elements" => self.allocate(a.iter().map(|it| Some(it[0])), false),
            "tensor.concat" | "bufferization.to_tensor" | "bufferization.to_buffer" => {
                self.duplicate(&a.concat())?
            }
            "memref.cast" => a[0].clone(),
            "tensor.extract_slice" | "memref.subview" => self.window(op, &a[0]),
            "tensor.extract" | "memref.load" => vec![self.defined(a[0][a[1][0] as usize])?],
            "tensor.insert" | "memref.store" => {
                let cells = self.target(op.operands(ir)[1])?;
                self.write(cells[a[2][0] as usize], Some(a[0][0])).map(|()| cells)?
            }
            "tensor.insert_slice" => {
                let cells = self.target(op.operands(ir)[1])?;
                self.copy(&a[0], &self.window(op, &cells)).map(|()| cells)?
            }
            "tensor.parallel_insert_slice" => {
                let result = op.ancestors(ir).nth(1).unwrap().results(ir)[0];
                self.copy(&a[0], &self.window(op, &self.values[result])).map(|()| Data::new())?
            }
            "memref.copy" | "bufferization.materialize_in_destination" => {
                self.copy(&a[0], &a[1]).map(|()| Data::new())?
            }
            name if name.starts_with("linalg.") => self.structured(op)?,
            _ => return self.control(op, a),
        }])
    }

    fn defined(&mut self, cell: i64) -> Result<i64> {
        self.read(cell)?.ok_or_else(|| Error::new("an element that was never set is read"))
    }

    fn structured(&mut self, op: Op) -> Result<Data> {
        let (ir, nest) = (self.ir, op.interface::<dyn Structured>(self.ir).unwrap());
        let (mut operands, maps) = (self.data(nest.inputs(ir)), nest.indexing_maps(ir));
        let output = self.target(nest.outputs(ir)[0])?;
        operands.push(output.clone());
        for (position, &cell) in (0..).zip(&output) {
            let mut elements = Vec::new();
            for (index, data) in operands.iter().enumerate() {
                elements.push(vec![match maps[index].evaluate(&[position]).unwrap()[..] {
                    [at] if nest.reads(ir, index) => self.defined(data[at as usize])?,
                    _ => data[0],
                }]);
            }
            let value = self.region(op.regions(ir)[0], elements)?[0][0];
            self.write(cell, Some(value))?;
        }
        Ok(output)
    }

    fn control(&mut self, op: Op, mut a: Vec<Data>) -> Result<Vec<Data>> {
        let (ir, regions) = (self.ir, op.regions(self.ir));
        match op.name(ir) {
            "func.call" => {
                let body =
                    op.interface::<dyn CallLike>(ir).unwrap().resolve(ir).unwrap().regions(ir)[0];
                if !body.is_empty(ir) {
                    return self.region(body, a);
                }
                self.printed.push(a[0][0]);
                Ok(Vec::new())
            }
            "scf.if" => self.region(regions[usize::from(a[0][0] == 0)], Vec::new()),
            "scf.for" => {
                let mut indices = (a[0][0]..a[1][0]).step_by(a[2][0] as usize);
                indices.try_fold(a.split_off(3), |carried, index| {
                    self.region(regions[0], [vec![vec![index]], carried].concat())
                })
            }
            "scf.while" => loop {
                let mut passed = self.region(regions[0], a)?;
                if passed.remove(0)[0] == 0 {
                    return Ok(passed);
                }
                a = self.region(regions[1], passed)?;
            },
            "scf.forall" => {
                for (&result, start) in op.results(ir).iter().zip(&a) {
                    self.values[result] = self.duplicate(start)?;
                }
                self.loops += 1;
                for iteration in [0, 4].map(|index| (self.loops, index)) {
                    self.iterations.push(iteration);
                    self.region(regions[0], [vec![vec![iteration.1]], a.clone()].concat())?;
                    self.iterations.pop();
                }
                Ok(self.data(op.results(ir)))
            }
            _ => bail!("is not known to the machine"),
        }
    }
}

//! A call without its static types: its operands, its checks and its launch.

use std::any::Any;
use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use super::shape::{Division, Extent, Length, Shape};
use crate::array::{Array, Erased};
use crate::buffer::Buffer;
use crate::element::{Element, ItemType};
use crate::error::{Error, Result};
use crate::ffi::{self, cohort_call, cohort_input, cohort_output, cohort_type_kind};
use crate::function::Code;
use crate::plan::{Choices, Name, Plan, Signature, listed};
use crate::segments::Ranges;
use crate::stream::Stream;

type Scalar = (ItemType, Box<dyn Any>);

pub struct Request<'a> {
    pub stream: &'a Stream,
    algorithm: &'static str,
    inputs: Vec<(Name, Erased<'a>)>,
    pub outputs: Vec<(Name, Length)>,
    /// The outputs of a call in place.
    pub own_outputs: Vec<Erased<'a>>,
    scalars: Vec<(Name, Scalar)>,
    segments: Option<Ranges<'a>>,
    pub choices: Choices,
    pub shape: Shape,
    /// The type that an operator in LTO-IR takes its operands for, whatever a call gives it.
    pub linked_operands: Option<cohort_type_kind>,
    has_checked_input: bool,
    pub is_unchecked: bool,
}

/// A later value takes the place of an earlier one.
pub fn set<N: PartialEq, V>(list: &mut Vec<(N, V)>, name: N, value: V) {
    list.retain(|(other, _)| *other != name);
    list.push((name, value));
}

impl<'a> Request<'a> {
    pub fn new(stream: &'a Stream, algorithm: &'static str, extent: Extent) -> Self {
        Self {
            stream,
            algorithm,
            inputs: Vec::new(),
            outputs: Vec::new(),
            own_outputs: Vec::new(),
            scalars: Vec::new(),
            segments: None,
            choices: Choices::default(),
            shape: Shape::of(extent),
            linked_operands: None,
            has_checked_input: false,
            is_unchecked: false,
        }
    }

    pub fn input(&mut self, name: Name, array: Erased<'a>) {
        set(&mut self.inputs, name, array);
    }

    /// An input whose items libcohort validates.
    pub fn checked_input<T: Element>(&mut self, name: Name, array: &'a Array<T>) {
        self.input(name, array.erased());
        self.has_checked_input = true;
    }

    pub fn scalar<T: Element>(&mut self, name: Name, value: T) {
        set(&mut self.scalars, name, (ItemType::of::<T>(), Box::new(value)));
    }

    pub fn function(&mut self, role: Name, code: Arc<Code>) {
        set(&mut self.choices.functions, role, code);
    }

    pub fn option(&mut self, name: Name, value: i64) {
        set(&mut self.choices.options, name, value);
    }

    pub fn type_option<T: Element>(&mut self, name: Name) {
        self.option(name, T::KIND.0.into());
    }

    pub fn segments(&mut self, ranges: Ranges<'a>) {
        self.shape.division = ranges.size.map_or(Division::Count(ranges.count), Division::Size);
        self.segments = Some(ranges);
    }

    /// Puts the call on its stream, and gives back its shape.
    pub fn launch(mut self, outputs: Vec<Erased<'_>>) -> Result<Shape> {
        let algorithm = self.name();
        let segments = self.segments.take().unwrap_or(Ranges { valid_from: Some(0), ..Ranges::default() });
        self.inputs.extend(segments.arrays);
        if let Some(size) = segments.size {
            self.scalar(c"segment_size", size);
        }
        if let Some(equal) = segments.equal {
            self.function(c"equal", equal);
        }
        self.settle_accumulator(&algorithm)?;
        let arrays = outputs.into_iter().chain(self.own_outputs.drain(..));
        let outputs: Vec<_> = self.outputs.iter().map(|&(name, _)| name).zip(arrays).collect();
        self.check_arrays(&algorithm, &outputs)?;

        // Two blocks would write such a row, which is a data race.
        if let Some(find_overlap) = segments.find_overlap.filter(|_| !self.is_unchecked && self.writes_each_row())
            && let Some(overlap) = find_overlap()?
        {
            return Err(Error::bad_argument(format_args!("{algorithm}: {overlap}, but each row has one result")));
        }
        let is_valid = !self.has_checked_input && segments.valid_from.is_some_and(|rows| rows <= self.shape.rows());
        let check = if is_valid || self.is_unchecked { ffi::COHORT_UNCHECKED } else { ffi::COHORT_CHECKED };
        let plan = Plan::of(Signature {
            device: self.stream.device(),
            algorithm,
            inputs: self.inputs.iter().map(|(name, array)| (*name, array.item)).collect(),
            outputs: outputs.iter().map(|(name, array)| (*name, array.item)).collect(),
            scalars: self.scalars.iter().map(|(name, (item, _))| (*name, *item)).collect(),
            choices: std::mem::take(&mut self.choices),
        })?;
        self.start(&plan, &outputs, check)?;
        Ok(self.shape)
    }

    fn name(&self) -> String {
        let has_plain_form = !self.algorithm.starts_with("segment") && self.algorithm != "expand";
        [if self.segments.is_some() && has_plain_form { "segmented_" } else { "" }, self.algorithm].concat()
    }

    fn settle_accumulator(&mut self, algorithm: &str) -> Result<()> {
        let Some(kind) = self.linked_operands.map(|kind| i64::from(kind.0)) else { return Ok(()) };
        if self.choices.options.iter().any(|&(name, chosen)| name == c"accumulator" && chosen != kind) {
            return Err(Error::bad_argument(format_args!(
                "{algorithm}: an operator in LTO-IR accumulates in its own type"
            )));
        }
        self.option(c"accumulator", kind);
        Ok(())
    }

    fn writes_each_row(&self) -> bool {
        !self.outputs.iter().all(|(_, length)| matches!(length, Length::EachSegment(_)))
    }

    /// What libcohort cannot know.
    fn check_arrays(&self, algorithm: &str, outputs: &[(Name, Erased<'_>)]) -> Result<()> {
        if self.shape.columns == 0 {
            return Err(Error::bad_argument(format_args!("{algorithm}: columns is 0, but must be at least 1")));
        }
        for (name, array) in self.inputs.iter().chain(outputs) {
            self.stream.require_own(&array.stream, format_args!("{algorithm}: {}", name.to_string_lossy()))?;
        }
        for ((name, length), (_, array)) in self.outputs.iter().zip(outputs) {
            let (found, wanted) = (array.len, self.shape.items(*length));
            if length.is_argument() && found != wanted {
                let name = name.to_string_lossy();
                let cause = format_args!("{algorithm}: {name} has {found} items, but the call gives {wanted}");
                return Err(Error::bad_argument(cause));
            }
        }
        Ok(())
    }

    fn start(&self, plan: &Plan, outputs: &[(Name, Erased<'_>)], check: ffi::cohort_check) -> Result<()> {
        let mut workspace = Workspace { stream: self.stream, memory: None };
        let call = cohort_call {
            inputs: listed("inputs", &self.inputs, |(_, each)| Ok(cohort_input { data: each.data, count: each.len }))?,
            outputs: listed("outputs", outputs, |(_, each)| Ok(cohort_output { data: each.data, count: each.len }))?,
            scalars: listed("scalars", &self.scalars, |(_, (_, value))| Ok(ptr::from_ref(value.as_ref()).cast()))?,
            stream: self.stream.as_raw(),
            allocate: Some(Workspace::allocate),
            allocator: ptr::from_mut(&mut workspace).cast(),
            check,
            ..Default::default()
        };
        let library = self.stream.library();
        // SAFETY: the operands have the plan's types and places. The arrays belong to this stream, and the outputs are
        // borrowed for writing. libcohort checks their lengths, and their items unless those are vouched for.
        let status = unsafe { (library.cohort_launch)(plan.raw, &call) };
        match workspace.memory {
            Some(Err(cause)) => Err(cause),
            _ => library.check(status),
        }
    }
}

/// A launch's temporary memory, which is freed in the stream's order when this is dropped.
struct Workspace<'a> {
    stream: &'a Stream,
    memory: Option<Result<Buffer<u8>>>,
}

impl Workspace<'_> {
    /// Some kernels tell a counter that is in use from old contents by a tag. Safe code chooses what freed memory
    /// holds, and could forge that tag, so the memory is cleared.
    unsafe extern "C" fn allocate(this: *mut c_void, bytes: usize) -> *mut c_void {
        // SAFETY: `start` lends its workspace for the length of the launch, which calls this at most once.
        let this = unsafe { &mut *this.cast::<Self>() };
        this.memory
            .insert(this.stream.zeros(bytes))
            .as_mut()
            .map_or(ptr::null_mut(), |memory| memory.as_mut_ptr().cast())
    }
}

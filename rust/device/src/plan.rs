//! Compiled plans, which the process keeps by their signatures.

use std::collections::HashMap;
use std::ffi::{CStr, CString, c_char};
use std::ptr;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use crate::element::ItemType;
use crate::error::{Error, Result};
use crate::ffi::{self, Library, cohort_function, cohort_operand, cohort_plan, cohort_setting, cohort_signature};
use crate::function::Code;
use crate::stream::Device;

/// The name of an operand, a function or an option in libcohort.
pub type Name = &'static CStr;

/// All that a plan is compiled for.
#[derive(PartialEq, Eq, Hash)]
pub struct Signature {
    pub device: Device,
    pub algorithm: String,
    pub inputs: Vec<(Name, ItemType)>,
    pub outputs: Vec<(Name, ItemType)>,
    pub scalars: Vec<(Name, ItemType)>,
    pub choices: Choices,
}

/// The part of a signature that has no counterpart in a launch.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Choices {
    pub functions: Vec<(Name, Arc<Code>)>,
    pub options: Vec<(Name, i64)>,
    pub policy: Vec<(String, i64)>,
    pub tuning: Option<String>,
}

pub struct Plan {
    library: &'static Library,
    pub raw: *mut cohort_plan,
}

// SAFETY: cohort.h lets any thread use or destroy a plan.
unsafe impl Send for Plan {}
// SAFETY: and several use it at once.
unsafe impl Sync for Plan {}

impl Drop for Plan {
    fn drop(&mut self) {
        // SAFETY: no launch is under way, and work that is on a stream goes on.
        unsafe { (self.library.cohort_destroy)(self.raw) }
    }
}

impl Plan {
    pub fn of(signature: Signature) -> Result<Arc<Self>> {
        static PLANS: LazyLock<RwLock<HashMap<Signature, Arc<Plan>>>> = LazyLock::new(RwLock::default);
        if let Some(plan) = PLANS.read().unwrap_or_else(PoisonError::into_inner).get(&signature) {
            return Ok(plan.clone());
        }
        // With no lock held, other threads' calls go on. Those with the same signature share one compile in libcohort.
        let plan = Arc::new(Self::compile(&signature)?);
        Ok(PLANS.write().unwrap_or_else(PoisonError::into_inner).entry(signature).or_insert(plan).clone())
    }

    fn compile(wanted: &Signature) -> Result<Self> {
        let Choices { functions, options, policy, tuning } = &wanted.choices;
        let (back_end, device) = wanted.device.in_c();
        let mut texts = Texts::default();
        let signature = cohort_signature {
            algorithm: texts.keep(&wanted.algorithm)?,
            inputs: listed("inputs", &wanted.inputs, |each| Ok(operand(each)))?,
            outputs: listed("outputs", &wanted.outputs, |each| Ok(operand(each)))?,
            scalars: listed("scalars", &wanted.scalars, |each| Ok(operand(each)))?,
            functions: listed("functions", functions, |(role, code)| texts.function(role, code))?,
            options: listed("options", options, |&(name, value)| Ok(cohort_setting { name: name.as_ptr(), value }))?,
            policy: listed("fields of a policy", policy, |(name, value)| {
                Ok(cohort_setting { name: texts.keep(name)?, value: *value })
            })?,
            tuning: texts.keep_any(tuning)?,
            back_end,
            device,
            ..Default::default()
        };
        let library = Library::get()?;
        let mut raw = ptr::null_mut();
        // SAFETY: all that the signature points to lives in `wanted` or `texts`.
        library.check(unsafe { (library.cohort_compile)(&signature, &mut raw) })?;
        Ok(Self { library, raw })
    }
}

/// One of the fixed lists of cohort.h.
pub fn listed<T, C: Copy + Default, const N: usize>(
    what: &str,
    entries: &[T],
    mut convert: impl FnMut(&T) -> Result<C>,
) -> Result<[C; N]> {
    if entries.len() > N {
        return Err(Error::bad_argument(format_args!("a call has at most {N} {what}")));
    }
    let mut list = [C::default(); N];
    for (place, entry) in list.iter_mut().zip(entries) {
        *place = convert(entry)?;
    }
    Ok(list)
}

fn operand(&(name, item): &(Name, ItemType)) -> cohort_operand {
    let (size, alignment) = if item.kind == ffi::COHORT_CUSTOM { (item.size, item.alignment) } else { (0, 0) };
    cohort_operand { name: name.as_ptr(), r#type: item.kind, size, alignment, fields: ptr::null() }
}

/// Owns the C strings of a signature.
#[derive(Default)]
struct Texts(Vec<CString>);

impl Texts {
    fn keep(&mut self, text: &str) -> Result<*const c_char> {
        let Ok(ended) = CString::new(text) else {
            return Err(Error::bad_argument(format_args!("the text {text:?} holds a NUL")));
        };
        Ok(self.0.push_mut(ended).as_ptr())
    }

    fn keep_any(&mut self, text: &Option<String>) -> Result<*const c_char> {
        text.as_ref().map_or(Ok(ptr::null()), |text| self.keep(text))
    }

    fn function(&mut self, role: Name, code: &Code) -> Result<cohort_function> {
        let (lto_ir, lto_ir_bytes) = code.lto_ir.as_ref().map_or((ptr::null(), 0), |ir| (ir.as_ptr().cast(), ir.len()));
        let (name, source) = (self.keep(&code.name)?, self.keep_any(&code.source)?);
        Ok(cohort_function { role: role.as_ptr(), name, source, lto_ir, lto_ir_bytes })
    }
}

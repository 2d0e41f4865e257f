//! Operators, comparators and predicates of the user's own.

use std::marker::PhantomData;
use std::sync::Arc;

/// A function in CUDA C++ or LTO-IR, which is compiled into a call's kernels. `F` is its signature.
///
/// All functions of one call share one text, or one module. Floats of 16 bits reach them as `float`.
pub struct Function<F>(pub(crate) Arc<Code>, PhantomData<F>);

/// An associative operator: `T name(T left, T right)`. It has no identity, so a reduction or an exclusive scan needs
/// [`init`](crate::Call::init).
pub type Operation<T> = Function<fn(T, T) -> T>;

/// An order or an equality: `bool name(T left, T right)`.
pub type Comparison<T> = Function<fn(T, T) -> bool>;

/// A test of one item: `bool name(T item)`.
pub type Predicate<T> = Function<fn(T) -> bool>;

#[derive(PartialEq, Eq, Hash)]
pub struct Code {
    pub(crate) name: String,
    pub(crate) source: Option<String>,
    pub(crate) lto_ir: Option<Vec<u8>>,
}

impl Code {
    pub(crate) fn built_in(name: &str) -> Arc<Self> {
        Arc::new(Self { name: name.into(), source: None, lto_ir: None })
    }
}

impl<F> Function<F> {
    /// The `__device__` function of this name in a text of CUDA C++. The first call that uses it compiles it.
    ///
    /// # Safety
    /// The text is code that runs in this process, or on its GPU. For any operands, the function has no undefined
    /// behaviour and no side effects, and gives the same result each time. Nothing else in the text has any effect.
    pub unsafe fn from_source(name: &str, source: &str) -> Self {
        Self(Arc::new(Code { name: name.into(), source: Some(source.into()), lto_ir: None }), PhantomData)
    }

    /// The function `extern "C" void name(const void* left, const void* right, void* result)` in a module of LTO-IR. A
    /// predicate has one operand. The simulator cannot run it.
    ///
    /// # Safety
    /// As for [`from_source`](Self::from_source). The module is valid, and takes its pointers to be to the types in
    /// `F`.
    pub unsafe fn from_lto_ir(name: &str, module: &[u8]) -> Self {
        Self(Arc::new(Code { name: name.into(), source: None, lto_ir: Some(module.into()) }), PhantomData)
    }
}

impl<F> Clone for Function<F> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<F> std::fmt::Debug for Function<F> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Function").field(&self.0.name).finish()
    }
}

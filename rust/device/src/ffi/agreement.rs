//! Holds the declarations against cohort.h: each becomes a `static_assert` for the C++ compiler.

use std::io::Write;
use std::process::{Command, Stdio};

use super::*;

/// A type as C++ spells it.
pub trait Spelled {
    fn spelling() -> String;
}

macro_rules! spell {
    ($type:ty) => {
        $crate::ffi::agreement::spell!($type, stringify!($type));
    };
    ($type:ty, $text:expr $(, $($generics:tt)+)?) => {
        impl$(<$($generics)+>)? $crate::ffi::agreement::Spelled for $type {
            fn spelling() -> String {
                $text.into()
            }
        }
    };
}
pub(super) use spell;

spell!((), "void");
spell!(c_void, "void");
spell!(c_char, "char");
spell!(c_int, "int");
spell!(c_longlong, "long long");
spell!(usize, "size_t");
spell!(cohort_plan);
spell!(cohort_communicator);
spell!(*mut T, format!("pointer<{}>", T::spelling()), T: Spelled);
spell!(*const T, format!("pointer<const {}>", T::spelling()), T: Spelled);
spell!([T; N], format!("array<{}, {N}>", T::spelling()), T: Spelled, const N: usize);
spell!(Option<F>, F::spelling(), F: Spelled);

macro_rules! spell_functions {
    ($(($($parameter:ident),*))*) => {$(
        spell!(
            unsafe extern "C" fn($($parameter),*) -> R,
            format!("pointer<{}({})>", R::spelling(), <[String]>::join(&[$($parameter::spelling()),*], ", ")),
            R: Spelled $(, $parameter: Spelled)*
        );
    )*};
}
spell_functions! { () (A) (A, B) (A, B, C) (A, B, C, D) }

pub fn same_layout<T: Spelled>() -> String {
    format!("sizeof({0}) == {1} && alignof({0}) == {2}", T::spelling(), size_of::<T>(), align_of::<T>())
}

pub fn same_field<S: Spelled, T: Spelled>(field: &str, offset: usize) -> String {
    let (whole, field) = (S::spelling(), field.trim_start_matches("r#"));
    format!("offsetof({whole}, {field}) == {offset} && is_same_v<decltype({whole}::{field}), {}>", T::spelling())
}

pub fn same_function<F: Spelled>(name: &str) -> String {
    format!("is_same_v<decltype(&{name}), {}>", F::spelling())
}

/// The compiler's complaints.
fn put_to_compiler(claims: &[String]) -> Result<(), String> {
    let mut source = String::from(
        "#include <cohort/cohort.h>
         #include <type_traits>
         using std::is_same_v;
         template <class T> using pointer = T*;
         template <class T, int N> using array = T[N];\n",
    );
    source.extend(claims.iter().map(|claim| format!("static_assert({claim}, \"{claim}\");\n")));
    let mut compiler = Command::new("c++")
        .args([
            "-std=c++20",
            "-fsyntax-only",
            "-xc++",
            "-",
            "-I",
            concat!(env!("CARGO_MANIFEST_DIR"), "/../../include"),
        ])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    compiler.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    let done = compiler.wait_with_output().unwrap();
    if done.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&done.stderr).into_owned()) }
}

#[test]
fn the_declarations_are_those_of_the_header() {
    if let Err(complaints) = put_to_compiler(&[enum_claims(), struct_claims(), function_claims()].concat()) {
        panic!("{complaints}");
    }
}

#[test]
fn a_wrong_declaration_is_noticed() {
    let wrong = [
        same_field::<cohort_input, *mut c_void>("data", 0),
        same_field::<cohort_input, usize>("count", 0),
        same_function::<unsafe extern "C" fn(*mut cohort_plan) -> c_int>("cohort_destroy"),
    ];
    let complaints = put_to_compiler(&wrong).unwrap_err();
    assert_eq!(complaints.matches("error: static").count(), wrong.len(), "{complaints}");
}

//! The macros that declare cohort.h. In a test build each also lists its claims, for `agreement` to put to a compiler.

macro_rules! enums {
    ($($name:ident { $($constant:ident = $value:literal),* $(,)? })*) => {
        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            #[repr(transparent)]
            pub struct $name(pub c_uint);
            $(pub const $constant: $name = $name($value);)*
            #[cfg(test)]
            agreement::spell!($name);
        )*

        #[cfg(test)]
        fn enum_claims() -> Vec<String> {
            vec![$(
                agreement::same_layout::<$name>(),
                $(format!("{} == {}", stringify!($constant), $constant.0),)*
            )*]
        }
    };
}

macro_rules! structs {
    ($($name:ident { $($field:ident: $type:ty),* $(,)? })*) => {
        $(
            #[derive(Clone, Copy)]
            #[repr(C)]
            pub struct $name { $(pub $field: $type),* }

            impl Default for $name {
                fn default() -> Self {
                    // SAFETY: the fields are numbers, raw pointers and optional functions.
                    unsafe { std::mem::zeroed() }
                }
            }
            #[cfg(test)]
            agreement::spell!($name);
        )*

        #[cfg(test)]
        fn struct_claims() -> Vec<String> {
            vec![$(
                agreement::same_layout::<$name>(),
                $(agreement::same_field::<$name, $type>(stringify!($field), std::mem::offset_of!($name, $field)),)*
            )*]
        }
    };
}

macro_rules! functions {
    ($($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        pub struct Library { $(pub $name: unsafe extern "C" fn($($parameter),*) $(-> $result)?),* }

        impl Library {
            /// # Safety
            /// `file` is libcohort.
            unsafe fn find_in(file: &loader::SharedLibrary) -> Result<Self> {
                // SAFETY: each symbol has the type that cohort.h gives it.
                unsafe { Ok(Self { $($name: file.function(stringify!($name))?),* }) }
            }
        }

        #[cfg(test)]
        fn function_claims() -> Vec<String> {
            vec![$(
                agreement::same_function::<unsafe extern "C" fn($($parameter),*) $(-> $result)?>(stringify!($name)),
            )*]
        }
    };
}

pub(super) use {enums, functions, structs};

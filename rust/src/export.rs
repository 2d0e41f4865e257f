//! Entry points for a GPU.

/// Exports a function as the kernel of the same name. On the host it only checks the signature.
///
/// Repeat the function's parameters: `export_kernel!(scale(input: &[f32], output: SliceMut<f32>, factor: f32))`.
///
/// A parameter written as `&[T]` or `SliceMut<T>` becomes two: the address, and the number of items in 64 bits. Whoever
/// launches the kernel vouches for them as for [`core::slice::from_raw_parts`]: the address is not null even for an
/// empty slice, and nothing writes to a `&[T]` while the kernel runs. Other parameters are passed as in C, and may not
/// borrow.
#[macro_export]
macro_rules! export_kernel {
    ($name:ident($($parameters:tt)*)) => {
        $crate::export_kernel!(@split $name [] [] $($parameters)*,);
    };
    (@split $name:ident [$($raw:tt)*] [$($passed:tt)*] $_:ident: &[$item:ty], $($rest:tt)*) => {
        $crate::export_kernel!(@split $name [$($raw)* first: *const $item, len: usize,]
            [$($passed)* ::core::slice::from_raw_parts(first, len),] $($rest)*);
    };
    (@split $name:ident [$($raw:tt)*] [$($passed:tt)*] $_:ident: $(cohort::)? SliceMut<$item:ty>, $($rest:tt)*) => {
        $crate::export_kernel!(@split $name [$($raw)* first: *mut $item, len: usize,]
            [$($passed)* $crate::SliceMut::from_raw_parts(first, len),] $($rest)*);
    };
    (@split $name:ident [$($raw:tt)*] [$($passed:tt)*] $_:ident: $kind:ty, $($rest:tt)*) => {
        $crate::export_kernel!(@split $name [$($raw)* value: $kind,] [$($passed)* {
            // A slice under another name would be passed in a layout that no launcher can know.
            fn write_slices_as_ref_or_slice_mut<T: 'static>(value: T) -> T {
                value
            }
            write_slices_as_ref_or_slice_mut(value)
        },] $($rest)*);
    };
    (@split $name:ident [$($raw:tt)*] [$($passed:tt)*] $(,)?) => {
        #[allow(dead_code, unused_unsafe, clippy::too_many_arguments)]
        const _: () = {
            #[cfg(target_arch = "nvptx64")]
            #[unsafe(export_name = stringify!($name))]
            unsafe extern "ptx-kernel" fn __cohort_entry($($raw)*) {
                // SAFETY: the launch vouches for the arguments.
                unsafe { $name($($passed)*) }
            }
            #[cfg(not(target_arch = "nvptx64"))]
            unsafe fn __cohort_entry($($raw)*) {
                // SAFETY: nothing calls this.
                unsafe { $name($($passed)*) }
            }
        };
    };
}

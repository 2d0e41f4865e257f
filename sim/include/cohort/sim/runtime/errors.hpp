// The runtime API's error codes.
#pragma once

// Those that the simulator gives, and others that programs commonly test for.
#define COHORT_SIM_ERRORS(X)                                                                                \
  X(cudaSuccess, 0, "no error")                                                                             \
  X(cudaErrorInvalidValue, 1, "invalid argument")                                                           \
  X(cudaErrorMemoryAllocation, 2, "out of memory")                                                          \
  X(cudaErrorInitializationError, 3, "the runtime could not start")                                         \
  X(cudaErrorCudartUnloading, 4, "the runtime is shutting down")                                            \
  X(cudaErrorInvalidConfiguration, 9, "no GPU takes a grid or block of this shape")                         \
  X(cudaErrorInvalidPitchValue, 12, "the pitch is less than the width")                                     \
  X(cudaErrorInvalidSymbol, 13, "the symbol is not a device variable")                                      \
  X(cudaErrorInvalidDevicePointer, 17, "the pointer is not to device memory")                               \
  X(cudaErrorInvalidMemcpyDirection, 21, "the copy cannot have this direction")                             \
  X(cudaErrorInsufficientDriver, 35, "the driver is too old")                                               \
  X(cudaErrorInvalidDeviceFunction, 98, "the function is not a kernel")                                     \
  X(cudaErrorNoDevice, 100, "there is no device")                                                           \
  X(cudaErrorInvalidDevice, 101, "no device has this number")                                               \
  X(cudaErrorNoKernelImageForDevice, 209, "the kernel was not compiled for this device")                    \
  X(cudaErrorUnsupportedLimit, 215, "the device has no such limit")                                         \
  X(cudaErrorInvalidResourceHandle, 400, "the stream or event cannot be used here")                         \
  X(cudaErrorNotReady, 600, "the work has not finished")                                                    \
  X(cudaErrorIllegalAddress, 700, "a kernel was given an illegal address")                                  \
  X(cudaErrorLaunchOutOfResources, 701, "the launch needs more than the device has")                        \
  X(cudaErrorLaunchTimeout, 702, "a kernel ran for too long")                                               \
  X(cudaErrorPeerAccessAlreadyEnabled, 704, "the peer is accessible already")                               \
  X(cudaErrorAssert, 710, "an assertion failed in a kernel")                                                \
  X(cudaErrorHostMemoryAlreadyRegistered, 712, "the memory is registered already")                          \
  X(cudaErrorHostMemoryNotRegistered, 713, "the memory is not registered")                                  \
  X(cudaErrorIllegalInstruction, 715, "a kernel ran an illegal instruction")                                \
  X(cudaErrorMisalignedAddress, 716, "misaligned address")                                                  \
  X(cudaErrorLaunchFailure, 719, "a kernel failed; the simulator's report is on stderr")                    \
  X(cudaErrorCooperativeLaunchTooLarge, 720, "the cooperative launch has more blocks than can be resident") \
  X(cudaErrorNotPermitted, 800, "the call is not permitted")                                                \
  X(cudaErrorNotSupported, 801, "the call is not supported")                                                \
  X(cudaErrorInvalidClusterSize, 912, "the cluster is too large, or does not divide the grid")              \
  X(cudaErrorUnknown, 999, "unknown error")

#define COHORT_SIM_ENUMERATOR(name, code, text) name = (code),
enum cudaError : unsigned { COHORT_SIM_ERRORS(COHORT_SIM_ENUMERATOR) };
#undef COHORT_SIM_ENUMERATOR
using cudaError_t = cudaError;

inline namespace cohort_runtime {

/// The calling host thread's latest error. The first of these also clears it.
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();

const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);

}  // namespace cohort_runtime

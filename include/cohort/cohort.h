/* Cohort's device-wide algorithms from C99. Build a plan once, run it any number of times, and destroy it.
 *
 * In every struct, zero stands for the default, so start from {0} or use designated initialisers. Every function may be
 * called from several threads at once, also on one plan. docs/c.md is the manual. */
#ifndef COHORT_COHORT_H
#define COHORT_COHORT_H

#include <stddef.h>

/* NOLINTBEGIN(modernize-use-using, modernize-redundant-void-arg) */
#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef enum cohort_status {
  COHORT_OK,
  COHORT_BAD_ARGUMENT,   /* Nothing was written. */
  COHORT_COMPILE_FAILED, /* The message holds the compiler's log. */
  COHORT_UNAVAILABLE,    /* A GPU, driver or compiler is missing. The message says what to install. */
  COHORT_OUT_OF_MEMORY,
  COHORT_FAILED /* The driver or the simulator reported an error. */
} cohort_status;

typedef enum cohort_algorithm {
  COHORT_REDUCE,
  COHORT_ARGMIN,
  COHORT_ARGMAX,
  COHORT_INCLUSIVE_SCAN,
  COHORT_EXCLUSIVE_SCAN,
  COHORT_HISTOGRAM
} cohort_algorithm;

typedef enum cohort_segments { COHORT_NO_SEGMENTS, COHORT_OFFSETS, COHORT_FIXED_SIZE, COHORT_BOUNDS } cohort_segments;

typedef enum cohort_bins {
  COHORT_INDICES,
  COHORT_EVEN,
  COHORT_EDGES,
  /* Even bins whose rounding the caller chooses, as numpy.linspace's is. `range` holds three doubles: low, high and
   * step. Edge i is i * step + low, with each number and operation rounded to edge_type, and the last edge is high.
   * Edges and samples are compared in accumulator_type. Both types are COHORT_FLOAT16, COHORT_FLOAT32 or
   * COHORT_FLOAT64. */
  COHORT_STEPS
} cohort_bins;

/* The automatic choice is the GPU if there is one, unless the variable COHORT_SIMULATE is 1. */
typedef enum cohort_back_end { COHORT_AUTOMATIC, COHORT_ON_GPU, COHORT_ON_SIMULATOR } cohort_back_end;

typedef enum cohort_type_kind {
  COHORT_DEFAULT_TYPE,
  COHORT_BOOL, /* one byte, which is true unless it is 0 */
  COHORT_INT8,
  COHORT_UINT8,
  COHORT_INT16,
  COHORT_UINT16,
  COHORT_INT32,
  COHORT_UINT32,
  COHORT_INT64,
  COHORT_UINT64,
  COHORT_FLOAT16,
  COHORT_BFLOAT16,
  COHORT_FLOAT32,
  COHORT_FLOAT64,
  COHORT_COMPLEX64,
  COHORT_COMPLEX128,
  COHORT_CUSTOM /* any plain data, known by custom_size and custom_alignment */
} cohort_type_kind;

typedef enum cohort_operator_kind {
  COHORT_PLUS,
  COHORT_MULTIPLIES,
  COHORT_MINIMUM,
  COHORT_MAXIMUM,
  COHORT_BIT_AND,
  COHORT_BIT_OR,
  COHORT_BIT_XOR,
  COHORT_MEAN,   /* For COHORT_REDUCE: the sum over the count, and NaN for no items. */
  COHORT_SOURCE, /* `code` is C++ text that ends in a NUL, and defines `T name(T left, T right)`. */
  COHORT_LTO_IR  /* `code` defines `extern "C" void name(const void* left, const void* right, void* result)`. */
} cohort_operator_kind;

/* An operator is associative, and works on the accumulator type. Operands keep their order. */
typedef struct cohort_operator {
  cohort_operator_kind kind;
  const char* name;
  const void* code;
  size_t code_bytes; /* of LTO-IR */
} cohort_operator;

/* The fields of the C++ policies. One that is 0 keeps the selector's value. */
typedef struct cohort_policy {
  int block_threads;
  int items_per_thread;
  int resident_threads;
  int tiles_per_block;
  int segments_per_thread;
  int most_passes;
  int evicts_input; /* 1 for yes, and -1 for no */
  int reserved[9];
} cohort_policy;

/* What a plan is compiled for. The plan keeps its own copy of all that this points to. */
typedef struct cohort_description {
  cohort_algorithm algorithm;
  cohort_segments segments;
  cohort_bins bins;
  cohort_type_kind input_type;
  cohort_type_kind output_type;      /* by default the input's, COHORT_INT64 for indices and counts, and COHORT_FLOAT64
                                        for a mean of integers */
  cohort_type_kind accumulator_type; /* by default the common type of input and output, and float for 16-bit floats */
  cohort_type_kind offset_type;      /* of offsets or bounds */
  cohort_type_kind edge_type;        /* of edges, or of a range: COHORT_FLOAT64, COHORT_INT64 or COHORT_UINT64 */
  size_t custom_size;
  size_t custom_alignment;
  cohort_operator op;
  size_t columns; /* The values and the output are row-major with this many columns. */
  int has_init;
  int reverse;
  int reproducible;
  const char* tuning; /* the text of one of the autotuner's JSON files */
  cohort_policy policy;
  cohort_back_end back_end;
  int device; /* the GPU's ordinal */
  /* The types of a custom type's numbers, in the order of their addresses, and then COHORT_DEFAULT_TYPE. With them, an
   * operator in source does not compile if its type plainly has others. */
  const cohort_type_kind* custom_fields;
  cohort_type_kind init_type; /* by default the output's */
  size_t reserved[6];
} cohort_description;

/* Counts are of items, not bytes. */
typedef struct cohort_input {
  const void* data;
  size_t count;
} cohort_input;

typedef struct cohort_output {
  void* data;
  size_t count;
} cohort_output;

/* One call. Arrays lie in the GPU's memory, or anywhere on the simulator. */
typedef struct cohort_arguments {
  cohort_input values;
  cohort_output out;
  cohort_input offsets; /* with COHORT_BOUNDS, the begins */
  cohort_input ends;
  cohort_input edges;
  size_t segment_size;
  const void* init;  /* one value of the init type, in host memory */
  const void* range; /* low and high, of the edge type, in host memory */
  void* workspace;   /* Without one, temporary memory comes from `allocate`, or else from the library. */
  size_t workspace_bytes;
  void* stream;    /* a cudaStream_t or CUstream */
  int checked;     /* Validates offsets, bounds or edges first, and waits for the answer. */
  int host_arrays; /* The arrays are in host memory: copies them to the GPU and the result back, and waits. */
  int waits;       /* Returns only when the stream has finished. */
  /* Gives temporary memory of any alignment and contents, or null if it has none. A run calls it at most once, and only
   * if it needs some. When the run has returned, the caller frees the memory in the order of the stream. */
  void* (*allocate)(void* allocator, size_t bytes);
  void* allocator;
  int checked_unless_captured; /* As `checked`, but a call that is captured in a graph goes without the check. */
  size_t reserved[5];
} cohort_arguments;

typedef struct cohort_plan cohort_plan;

/* Compiles a plan, or takes its code from the cache. On failure *plan is null. */
cohort_status cohort_build(const cohort_description* description, cohort_plan** plan);

/* The bytes of workspace that a run with these arguments needs. It may be 0. No array is read. */
cohort_status cohort_required_workspace(const cohort_plan* plan, const cohort_arguments* arguments, size_t* bytes);

/* Puts the work on the stream. */
cohort_status cohort_run(const cohort_plan* plan, const cohort_arguments* arguments);

/* Takes a plan or null. Work that the plan has put on a stream goes on. */
void cohort_destroy(cohort_plan* plan);

/* The policy that the plan was compiled with. Fields that its algorithm lacks are 0. */
cohort_status cohort_get_policy(const cohort_plan* plan, cohort_policy* policy);

/* The architecture of a GPU, such as 90, for which LTO-IR should be compiled. COHORT_UNAVAILABLE if there is none. */
cohort_status cohort_get_arch(int device, int* arch);

/* The cause of this thread's last failure. It stays valid until the thread's next one. */
const char* cohort_message(void);

/* Such as "0.1.0". */
const char* cohort_version(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-use-using, modernize-redundant-void-arg) */

#endif

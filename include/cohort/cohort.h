/* Cohort's device-wide algorithms from C99. Compile a plan once, launch it any number of times, and destroy it.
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
  COHORT_CUSTOM /* any plain data, known by its size and alignment */
} cohort_type_kind;

/* An array or a scalar of an algorithm, such as {"values", COHORT_FLOAT32}. */
typedef struct cohort_operand {
  const char* name;
  cohort_type_kind type;
  /* The rest is for COHORT_CUSTOM. */
  size_t size;
  size_t alignment;
  /* Optional: the types of its numbers, in the order of their addresses, and then COHORT_DEFAULT_TYPE. With them, a
   * function in source does not compile if its type plainly has others. */
  const cohort_type_kind* fields;
} cohort_operand;

/* An operator, predicate or comparator, such as {"op", "maximum"}. */
typedef struct cohort_function {
  const char* role;
  const char* name; /* of a built-in function, or of the one that `source` or `lto_ir` defines */
  /* C++ text, which defines `T name(T left, T right)`. A comparator or an equality gives a `bool` in place of T, and so
   * does a predicate, which has one operand. */
  const char* source;
  const void* lto_ir; /* It defines `extern "C" void name(const void* left, const void* right, void* result)`. */
  size_t lto_ir_bytes;
} cohort_function;

/* An option or a field of a policy, such as {"columns", 3}. A flag is 0 or 1, and a type is a cohort_type_kind. */
typedef struct cohort_setting {
  const char* name;
  long long value;
} cohort_setting;

enum { COHORT_MOST_OPERANDS = 8, COHORT_MOST_FUNCTIONS = 4, COHORT_MOST_SETTINGS = 16 };

/* What a plan is compiled for. Each list may come in any order, and its entries without a name or role are unused. The
 * plan keeps its own copy of all that this points to. */
typedef struct cohort_signature {
  const char* algorithm; /* as in C++, such as "segmented_reduce" */
  cohort_operand inputs[COHORT_MOST_OPERANDS];
  cohort_operand outputs[COHORT_MOST_OPERANDS];
  cohort_operand scalars[COHORT_MOST_OPERANDS];
  cohort_function functions[COHORT_MOST_FUNCTIONS];
  cohort_setting options[COHORT_MOST_SETTINGS];
  cohort_setting policy[COHORT_MOST_SETTINGS]; /* Other fields keep the tuning file's value, or else the default. */
  const char* tuning;                          /* the text of one of the autotuner's JSON files */
  cohort_back_end back_end;
  int device; /* the GPU's ordinal */
  size_t reserved[8];
} cohort_signature;

/* Counts are of items, not bytes. */
typedef struct cohort_input {
  const void* data;
  size_t count;
} cohort_input;

typedef struct cohort_output {
  void* data;
  size_t count;
} cohort_output;

/* Whether a call validates its offsets, bounds, edges, indices and order first, and waits for the answer. A
 * sharded call also checks that its ranks agree. */
typedef enum cohort_check {
  COHORT_UNCHECKED,
  COHORT_CHECKED,
  COHORT_CHECKED_UNLESS_CAPTURED /* A call that is captured in a graph goes without the check. */
} cohort_check;

/* The ranks of an algorithm whose name starts with "sharded_". All ranks make the same exchanges in the same order. The
 * arrays of an exchange lie where the call's do after any copy to the GPU, and are read and written in the order of the
 * stream. Each function gives 0, or else ends the call with COHORT_FAILED. */
typedef struct cohort_communicator {
  int rank;
  int size;
  void* context;
  /* Each rank sends `bytes`, and receives those of all ranks in their order. */
  int (*all_gather)(void* context, const void* sent, void* received, size_t bytes, void* stream);
  /* Replaces each of `count` unsigned integers, of 1, 4 or 8 bytes, by its sum over the ranks. */
  int (*all_reduce)(void* context, void* words, size_t count, size_t word_bytes, void* stream);
  /* Rank r gets the bytes from sent_offsets[r] up to sent_offsets[r + 1]. What it sends lies likewise in `received`. */
  int (*all_to_all)(void* context, const void* sent, const size_t* sent_offsets, void* received,
                    const size_t* received_offsets, void* stream);
  /* Null, or more that the ranks of a checked call must have alike. Each line is a name, a tab, a value and '\n'. */
  const char* terms;
  size_t reserved[8];
} cohort_communicator;

/* One call. Each operand stands where it stood in the signature. Arrays lie in the GPU's memory, or anywhere on the
 * simulator. */
typedef struct cohort_call {
  cohort_input inputs[COHORT_MOST_OPERANDS];
  cohort_output outputs[COHORT_MOST_OPERANDS];
  const void* scalars[COHORT_MOST_OPERANDS]; /* Each points to one value in host memory. */
  void* stream;                              /* a cudaStream_t or CUstream */
  void* workspace; /* Without one, temporary memory comes from `allocate`, or else from the library. */
  size_t workspace_bytes;
  /* Gives temporary memory of any alignment and contents, or null if it has none. A launch calls it at most once, and
   * only if it needs some. When the launch has returned, the caller frees the memory in the order of the stream. */
  void* (*allocate)(void* allocator, size_t bytes);
  void* allocator;
  cohort_check check;
  int host_arrays; /* The arrays are in host memory: copies them to the GPU and the results back, and waits. */
  int waits;       /* Returns only when the stream has finished. */
  const cohort_communicator* communicator; /* for a sharded algorithm */
  size_t reserved[7];
} cohort_call;

/* A field of a policy. A list of them ends with one that has no name. */
typedef struct cohort_field {
  const char* name;
  int value;
  int is_flag;
} cohort_field;

typedef struct cohort_plan cohort_plan;

/* Compiles a plan, or takes its code from the cache. On failure *plan is null. */
cohort_status cohort_compile(const cohort_signature* signature, cohort_plan** plan);

/* Puts every kernel that a plan of this signature can need into the cache on disk, so that no later call compiles. With
 * an arch such as 90 they are for GPUs of that architecture, and none need be present. With 0 they are for the
 * signature's back end. It fails if the cache does not take one. As always, a full cache drops older entries. */
cohort_status cohort_fill_cache(const cohort_signature* signature, int arch);

/* The bytes of workspace that this call needs. It may be 0. No array is read. */
cohort_status cohort_workspace_size(const cohort_plan* plan, const cohort_call* call, size_t* bytes);

/* Puts the work on the stream. */
cohort_status cohort_launch(const cohort_plan* plan, const cohort_call* call);

/* The algorithms in alphabetical order, from index 0 on, and then null. */
const char* cohort_algorithm_name(size_t index);

/* The fields of an algorithm's policy, with the values that they are declared with. The list stays valid. With the
 * option "columns", a reduction takes the policy of its segmented form. With a comparator or complex keys, a sort takes
 * a merge_sort_policy. With weights, a histogram takes a scatter_reduce_policy. */
cohort_status cohort_algorithm_policy(const char* algorithm, const cohort_field** fields);

/* Each name that a field of any policy has, once, with the value 0. The list stays valid. */
const cohort_field* cohort_policy_fields(void);

/* The policy that the plan was compiled with. The list lives as long as the plan. */
cohort_status cohort_plan_policy(const cohort_plan* plan, const cohort_field** fields);

/* Takes a plan or null. Work that the plan has put on a stream goes on. */
void cohort_destroy(cohort_plan* plan);

/* The architecture of a GPU, such as 90, for which LTO-IR should be compiled. COHORT_UNAVAILABLE if there is none. */
cohort_status cohort_get_arch(int device, int* arch);

/* The cause of this thread's last failure. It stays valid until the thread's next one. */
const char* cohort_message(void);

/* Such as "0.2.0". */
const char* cohort_version(void);

/* Memory and streams, for a program that has no CUDA runtime of its own. On the simulator the memory is the host's,
 * every stream is null, and work is done when its function returns. */

/* A stream, with the back end and the GPU that it belongs to. */
typedef struct cohort_queue {
  cohort_back_end back_end;
  int device;
  void* stream; /* a cudaStream_t or CUstream: one of cohort_open_queue, or the caller's own */
} cohort_queue;

/* Gives a new stream, which does not wait for the default one. The queue's back end is never COHORT_AUTOMATIC. */
cohort_status cohort_open_queue(cohort_back_end back_end, int device, cohort_queue* queue);

/* Takes a queue of cohort_open_queue. Work that is on its stream goes on. */
cohort_status cohort_close_queue(const cohort_queue* queue);

/* Gives memory of any contents, aligned to 256 bytes, in the order of the stream. For 0 bytes, and on failure, *memory
 * is null. */
cohort_status cohort_allocate(const cohort_queue* queue, size_t bytes, void** memory);

/* Takes null, or memory that cohort_allocate gave on the same GPU, and frees it in the order of the stream. */
cohort_status cohort_free(const cohort_queue* queue, void* memory);

/* Puts a memset on the stream. `to` lies in the GPU's memory. */
cohort_status cohort_fill(const cohort_queue* queue, void* to, int byte, size_t bytes);

/* Puts a memcpy on the stream. Either side may lie in host memory, which is in use until the stream has finished. */
cohort_status cohort_copy(const cohort_queue* queue, void* to, const void* from, size_t bytes);

/* Returns when the stream has finished. It is refused while the stream is being captured in a graph. */
cohort_status cohort_wait(const cohort_queue* queue);

/* Takes the place of this rank's next checked sharded launch, which then fails on the other ranks and names the cause.
 * Its one exchange is of the queue's memory. */
cohort_status cohort_withdraw(const cohort_queue* queue, const cohort_communicator* communicator, const char* cause);

/* The calls of release 0.1, for the algorithms with one input and one output. A plan of cohort_build is run by
 * cohort_run, and one of cohort_compile by cohort_launch. */

typedef enum cohort_algorithm {
  COHORT_REDUCE,
  COHORT_ARGMIN,
  COHORT_ARGMAX,
  COHORT_INCLUSIVE_SCAN,
  COHORT_EXCLUSIVE_SCAN,
  COHORT_HISTOGRAM
} cohort_algorithm;

typedef enum cohort_segments { COHORT_NO_SEGMENTS, COHORT_OFFSETS, COHORT_FIXED_SIZE, COHORT_BOUNDS } cohort_segments;

typedef enum cohort_bins { COHORT_INDICES, COHORT_EVEN, COHORT_EDGES } cohort_bins;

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
  size_t reserved[8];
} cohort_description;

/* One call. Arrays lie in the GPU's memory, or anywhere on the simulator. */
typedef struct cohort_arguments {
  cohort_input values;
  cohort_output out;
  cohort_input offsets; /* with COHORT_BOUNDS, the begins */
  cohort_input ends;
  cohort_input edges;
  size_t segment_size;
  const void* init;  /* one value of the output type, in host memory */
  const void* range; /* low and high, of the edge type, in host memory */
  void* workspace;   /* Without one, temporary memory comes from a stream-ordered pool. */
  size_t workspace_bytes;
  void* stream;    /* a cudaStream_t or CUstream */
  int checked;     /* Validates offsets, bounds or edges first, and waits for the answer. */
  int host_arrays; /* The arrays are in host memory: copies them to the GPU and the result back, and waits. */
  int waits;       /* Returns only when the stream has finished. */
  size_t reserved[8];
} cohort_arguments;

/* Compiles a plan, or takes its code from the cache. On failure *plan is null. */
cohort_status cohort_build(const cohort_description* description, cohort_plan** plan);

/* The bytes of workspace that a run with these arguments needs. It may be 0. No array is read. */
cohort_status cohort_required_workspace(const cohort_plan* plan, const cohort_arguments* arguments, size_t* bytes);

/* Puts the work on the stream. */
cohort_status cohort_run(const cohort_plan* plan, const cohort_arguments* arguments);

/* The policy that the plan was compiled with. Fields that its algorithm lacks are 0. */
cohort_status cohort_get_policy(const cohort_plan* plan, cohort_policy* policy);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-use-using, modernize-redundant-void-arg) */

#endif

// What every module shares: status codes, option structs, vectors and the allocator.
#ifndef KARST_BASE_H
#define KARST_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Marks a function that the libraries export.
#if defined(__cplusplus)
#define KARST_API extern "C"
#elif defined(__ELF__)
#define KARST_API extern __attribute__((visibility("default")))
#else
#define KARST_API extern
#endif

/// The version of these headers, as "major.minor.patch".
#define KARST_VERSION "0.1.0"

/// The version of the linked library, as "major.minor.patch". Any thread.
KARST_API const char *karst_version(void);

/// The result of a call that can fail. A failed call changes nothing.
typedef int32_t karst_status;
enum {
    KARST_OK = 0,                ///< The call succeeded.
    KARST_ERROR_ARGUMENT = 1,    ///< An argument is missing or has a value that is not accepted.
    KARST_ERROR_MEMORY = 2,      ///< The allocator refused.
    KARST_ERROR_LIMIT = 3,       ///< A grid's extent or memory limit, or a stated limit of the library, was passed.
    KARST_ERROR_CORRUPT = 4,     ///< The input is cut short or damaged.
    KARST_ERROR_UNSUPPORTED = 5, ///< The input is in a format or version that this build does not read.
    KARST_ERROR_IO = 6,          ///< The operating system refused.
    KARST_ERROR_CANCELLED = 7,   ///< A progress callback asked to stop.
    KARST_ERROR_CONFLICT = 8, ///< A difference or store is of another state, a file is in use, or a board has faults.
    KARST_ERROR_DEVICE = 9,   ///< There is no GPU that can be used, or it has been lost.
};

/// One line naming the cause of this thread's latest failure. The library owns the text, which lasts until this
/// thread's next failing call.
KARST_API const char *karst_last_error(void);

/// Writes an option struct at a call site: `KARST_DESC(karst_edit_desc, .mode = KARST_EDIT_PAINT)`. In every such
/// struct zero means the default, and passing NULL means all defaults. C++ has KARST_DESC_INIT. From a binding, zero
/// the struct and set `struct_size` to its size.
#define KARST_DESC(type, ...) (&(type){.struct_size = sizeof(type), __VA_ARGS__})

/// An id of a type, with a number.
#ifdef __cplusplus
#define KARST_ID(type, number) (type{number}) // NOLINT(bugprone-macro-parentheses): a type takes none.
#else
#define KARST_ID(type, number) ((type){number})
#endif

/// A cell. Axes are right-handed with +Y up, and cell i covers [i, i + 1).
typedef struct karst_ivec3 {
    int32_t x, y, z;
} karst_ivec3;

/// A direction.
typedef struct karst_vec3 {
    float x, y, z;
} karst_vec3;

/// A position.
typedef struct karst_dvec3 {
    double x, y, z;
} karst_dvec3;

/// The cells between two corners, both included. Calls accept the corners in any order. A box that the library
/// returns is ordered, or has `min.x > max.x` when it is empty.
typedef struct karst_box {
    karst_ivec3 min, max;
} karst_box;

/// A box in the world. Calls accept its corners in any order; one that the library returns is ordered, or has
/// `min.x > max.x` when it is empty.
typedef struct karst_dbox {
    karst_dvec3 min, max;
} karst_dbox;

/// A rotation. Calls accept any length but zero, and normalise it.
typedef struct karst_quat {
    double x, y, z, w;
} karst_quat;

/// Scales, then rotates, then moves. A child's world scale is the product, axis by axis, of its own and its ancestors',
/// so nothing is ever sheared. No scale may be zero, and that of an entity which shows a grid must come out uniform and
/// positive: a call that would break this is refused.
typedef struct karst_transform {
    karst_dvec3 position; ///< Where the origin goes.
    karst_quat rotation;  ///< About the origin.
    karst_dvec3 scale;    ///< Along each of its own axes.
} karst_transform;

/// A turn about an axis of any length, anticlockwise as seen from its tip. A zero axis gives no turn. Any thread.
KARST_API karst_quat karst_quat_turn(karst_dvec3 axis, double degrees);

/// Cells lie from -KARST_COORD_MAX to KARST_COORD_MAX on each axis.
#define KARST_COORD_MAX 0x40000000

/// A half-line. The direction may have any length but zero; distances do not depend on that length.
typedef struct karst_ray {
    karst_dvec3 origin;   ///< Where it starts.
    karst_vec3 direction; ///< Which way it goes.
    float max_distance;   ///< 0 for no limit.
} karst_ray;

/// A host's allocator, copied by the call that takes it. Both functions may run on any thread that uses the object.
typedef struct karst_allocator {
    uint32_t struct_size;
    uint32_t reserved;
    void *(*allocate)(void *user, size_t size);             ///< Aligned to 8 bytes or more; NULL on failure.
    void (*release)(void *user, void *memory, size_t size); ///< Gets the size that was asked for.
    void *user;
} karst_allocator;

/// Hears how far a long call has come, from 0 to 1, on the calling thread. Returning false cancels the call.
typedef bool karst_progress_fn(void *user, double fraction);

/// Receives the next bytes of an output. Anything but KARST_OK stops the call, which returns that status.
typedef karst_status karst_write_fn(void *user, const void *bytes, size_t size);

#ifdef __cplusplus
/// KARST_DESC for C++, which has no compound literals. `auto edit = KARST_DESC_INIT(karst_edit_desc);` is an option
/// struct with every default: set the fields that you need, and pass its address.
#define KARST_DESC_INIT(type)                                                                                          \
    ([] {                                                                                                              \
        type karst_made{};                                                                                             \
        karst_made.struct_size = sizeof(type);                                                                         \
        return karst_made;                                                                                             \
    }())
#endif

#endif

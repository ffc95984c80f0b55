// Pictures and rays on a GPU, by Vulkan 1.1 compute. Link karst-gpu; Vulkan itself is loaded when first asked for.
//
// A karst_gpu mirrors whatever it is asked to draw or trace, and from then on sends only what has changed. To know
// that, it keeps those grids' voxels alive as a frozen copy would, so their allocators must outlive it, or last until
// karst_gpu_forget. One thread at a time may use it and its renderers. Every call returns when the device has finished.
#ifndef KARST_GPU_H
#define KARST_GPU_H

#include "query.h"
#include "render.h"

/// A device's type, as its driver reports it.
typedef int32_t karst_gpu_kind;
enum {
    KARST_GPU_OTHER = 0,      ///< None of these.
    KARST_GPU_INTEGRATED = 1, ///< Part of the processor, or sharing its memory.
    KARST_GPU_DISCRETE = 2,   ///< A card of its own.
    KARST_GPU_VIRTUAL = 3,    ///< A virtual machine's.
    KARST_GPU_SOFTWARE = 4,   ///< A driver that runs on the CPU, far slower than Karst's own CPU tracer.
};

/// One Vulkan device.
typedef struct karst_gpu_device {
    uint32_t index;                      ///< In the list of karst_gpu_devices.
    karst_gpu_kind kind;                 ///< As its driver reports it.
    uint32_t vulkan_major, vulkan_minor; ///< The version that it supports.
    uint64_t memory_bytes;               ///< Of its largest heap.
    char name[256];                      ///< The driver's name for it.
    char lacks[128];                     ///< Empty if Karst can use it; otherwise what is missing.
} karst_gpu_device;

/// Writes up to `capacity` of this machine's devices, and sets `*count` to how many there are. With no Vulkan library
/// or no driver, it fails with KARST_ERROR_DEVICE. Any thread.
KARST_API karst_status karst_gpu_devices(karst_gpu_device *devices, size_t capacity, size_t *count);

/// A host's own Vulkan objects, which must outlive the karst_gpu. The instance must be of Vulkan 1.1 or later. No
/// feature or extension is needed. Nobody else may use the queue during a call.
typedef struct karst_gpu_host {
    uint32_t struct_size;
    uint32_t queue_family; ///< It must have compute.
    void *instance;        ///< VkInstance
    void *physical_device; ///< VkPhysicalDevice
    void *device;          ///< VkDevice
    void *queue;           ///< VkQueue
    /// The host's vkGetInstanceProcAddr. Default: that of the system's Vulkan library.
    void (*get_instance_proc_addr)(void);
} karst_gpu_host;

/// Hears one warning or error of the Vulkan validation layer, on any thread.
typedef void karst_gpu_message_fn(void *user, const char *message);

enum {
    KARST_GPU_BY_INDEX = 1 << 0,      ///< Use the device `index`. Otherwise the best is chosen: discrete first.
    KARST_GPU_HARDWARE_ONLY = 1 << 1, ///< Refuse a device of the kind KARST_GPU_SOFTWARE.
};

/// The options of karst_gpu_create.
typedef struct karst_gpu_desc {
    uint32_t struct_size;
    uint32_t flags; ///< KARST_GPU_BY_INDEX and KARST_GPU_HARDWARE_ONLY.
    uint32_t index; ///< For KARST_GPU_BY_INDEX.
    uint32_t reserved;
    /// The most device memory for voxels and scenes. Default: three quarters of the device's, up to 16 GiB. Pictures
    /// and rays pass through up to 160 MiB more.
    uint64_t max_bytes;
    uint64_t max_buffer_bytes;  ///< That memory is up to 8 buffers, none larger than this. Default: the device's limit.
    const karst_gpu_host *host; ///< Default: a device of its own.
    /// Turns on the Khronos validation layer, which must be installed, for a device of its own.
    karst_gpu_message_fn *validation;
    void *user;
    const karst_tasks *tasks; ///< For the CPU's part of a batch of rays. Copied; what it points to must outlive this.
    const karst_allocator *allocator;
    const void *reserved_pointer;
} karst_gpu_desc;

/// Opens a device, which the caller owns. To draw with it, name it in a karst_renderer_desc.
///
/// Here and in every call that uses it, KARST_ERROR_DEVICE means no driver, no fit device, or a lost one: that is for
/// good, so destroy it and open another. KARST_ERROR_MEMORY (the device is full) and KARST_ERROR_LIMIT (`max_bytes`)
/// leave it usable.
KARST_API karst_status karst_gpu_create(const karst_gpu_desc *desc, karst_gpu **gpu);

/// Destroy its renderers first. NULL is ignored.
KARST_API void karst_gpu_destroy(karst_gpu *gpu);

/// The device in use. The karst_gpu owns the result.
KARST_API const karst_gpu_device *karst_gpu_device_of(const karst_gpu *gpu);

/// Drops all that is mirrored, and frees its memory on both sides. Without this, what is no longer used is dropped in
/// time, or when its room is needed.
KARST_API void karst_gpu_forget(karst_gpu *gpu);

/// What karst_gpu_measure gives.
typedef struct karst_gpu_stats {
    uint32_t struct_size;
    uint32_t buffers;         ///< That hold voxels and scenes.
    uint64_t allocated_bytes; ///< Their size.
    uint64_t resident_bytes;  ///< The part of that in use.
    uint64_t uploaded_bytes;  ///< Sent to them so far. Cameras and rays are not counted.
    /// Pixels and rays so far that the CPU had to finish. See "Limits" in docs/gpu.md.
    uint64_t finished_on_cpu;
    /// The device's own time for the tracing and shading of the latest call, by timestamps; 0 if it has none.
    double trace_seconds;
} karst_gpu_stats;

/// Fills in `stats`, whose `struct_size` the caller sets.
KARST_API karst_status karst_gpu_measure(const karst_gpu *gpu, karst_gpu_stats *stats);

/// As karst_grid_trace, but a ray that passes within rounding of a voxel's edge may go by its other side. With an
/// endless grid, the CPU traces the whole batch.
KARST_API karst_status karst_gpu_trace(karst_gpu *gpu, const karst_grid *grid, const karst_ray *rays, size_t count,
                                       karst_hit *hits);

/// Likewise, as karst_scene_trace.
KARST_API karst_status karst_gpu_trace_scene(karst_gpu *gpu, const karst_scene *scene, const karst_ray *rays,
                                             size_t count, karst_scene_hit *hits);

/// A host's images for a karst_picture. Each is 2D, at least the picture's size, of one sample, has
/// VK_IMAGE_USAGE_TRANSFER_DST_BIT and belongs to the host's queue family. The picture goes to the top left of level 0
/// and layer 0, after all work already on the queue, and before all that follows.
struct karst_gpu_images {
    uint32_t struct_size;
    uint32_t reversed_depth; ///< 1 for a depth of 1 at the near plane and 0 at the far one.
    uint64_t color;          ///< A VkImage, or 0 for none. It gets sRGB bytes, whatever its format.
    uint64_t depth;          ///< Likewise. A depth format needs a queue that has graphics too.
    int32_t color_format;    ///< A VkFormat: R8G8B8A8 or B8G8R8A8, UNORM or SRGB.
    int32_t depth_format;    ///< D32_SFLOAT or R32_SFLOAT.
    int32_t color_layout_before, color_layout_after; ///< Each a VkImageLayout. Default: undefined, then general.
    int32_t depth_layout_before, depth_layout_after; ///< Likewise.
    /// Depth is what Vulkan's usual projection gives with these planes, clamped to them; a miss is at the far one. In
    /// perspective `near_plane` must be above 0, and a `far_plane` of 0 is infinitely far.
    double near_plane, far_plane;
};

#endif

// A program written against this release, which uses every module and checks what it gets. It never changes.
#ifndef CLIENT_H
#define CLIENT_H

#include <karst/karst.h>

#include <math.h>
#include <string.h>

#define OK(call) ((call) == KARST_OK ? (void)0 : stop(__FILE__, __LINE__, karst_last_error()))
#define EXPECT(claim) ((claim) ? (void)0 : stop(__FILE__, __LINE__, "expected " #claim))
#define NEAR(value, wanted) EXPECT(fabs((value) - (wanted)) < 0.05)

/// Declares a struct for a call to fill in. A library that writes past its size tramples the guard, which FILL checks.
#define RESULT(type, name)                                                                                             \
    struct {                                                                                                           \
        type it;                                                                                                       \
        uint64_t guard;                                                                                                \
    } name = {{.struct_size = sizeof(type)}, 0x5AFE}
#define FILL(name, call) (OK(call), EXPECT(name.guard == 0x5AFE && name.it.struct_size == sizeof name.it))

#define CELL(x, y, z) ((karst_ivec3){x, y, z})
#define POINT(x, y, z) ((karst_dvec3){x, y, z})
#define NO_ENTITY ((karst_entity){0})
#define GREEN KARST_RGB(40, 160, 60)
#define RED KARST_RGB(200, 30, 30)

/// The floor has this many cells a side.
enum { SIDE = 16 };

_Noreturn void stop(const char *file, int line, const char *reason);

typedef struct buffer {
    size_t size;
    char bytes[1 << 16];
} buffer;

karst_write_fn append;

/// A green floor at y = 0, and a red cell on it at (4, 1, 4).
karst_grid *make_floor(void);

/// A scene in which an entity shows that.
karst_scene *make_yard(karst_entity *floor);

/// It sees exactly the floor, with a pixel for each cell of a picture of SIDE by SIDE.
extern const karst_camera FROM_ABOVE;

void use_voxels(void);
void use_pictures(void);
void use_scenes(void);
void use_files(void);

#endif

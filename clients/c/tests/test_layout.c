/* Programs built against an earlier header, and bindings in other languages, rely on these offsets and sizes. */
#include <stddef.h>

#include "throng.h"

#define AT(type, member, offset) _Static_assert(offsetof(type, member) == (offset), #type "." #member " has moved")
#define SIZED(type, size) _Static_assert(sizeof(type) == (size), #type " has changed its size")

AT(throng_event, kind, 0);
AT(throng_event, code, 4);
AT(throng_event, entity, 8);
AT(throng_event, number, 16);
AT(throng_event, tick, 24);
AT(throng_event, length, 32);
AT(throng_event, bytes, 40);
AT(throng_event, text, 48);
AT(throng_event, values, 56);
SIZED(throng_event, 64);

AT(throng_entity, id, 0);
AT(throng_entity, updated_tick, 8);
AT(throng_entity, role, 16);
AT(throng_entity, type, 24);
AT(throng_entity, values, 32);
SIZED(throng_entity, 40);

AT(throng_pose, x, 0);
AT(throng_pose, y, 8);
AT(throng_pose, z, 16);
AT(throng_pose, velocity_x, 24);
AT(throng_pose, velocity_y, 32);
AT(throng_pose, velocity_z, 40);
AT(throng_pose, heading, 48);
SIZED(throng_pose, 56);

AT(throng_orientation, x, 0);
AT(throng_orientation, y, 8);
AT(throng_orientation, z, 16);
AT(throng_orientation, w, 24);
SIZED(throng_orientation, 32);

AT(throng_step, body, 0);
AT(throng_step, orientation, 56);
AT(throng_step, seconds, 88);
AT(throng_step, number, 96);
AT(throng_step, is_replay, 104);
AT(throng_step, has_jumped, 112);
AT(throng_step, input, 120);
AT(throng_step, fields, 128);
SIZED(throng_step, 136);

AT(throng_declaration, name, 0);
AT(throng_declaration, layout, 8);
AT(throng_declaration, traits, 16);
SIZED(throng_declaration, 24);

AT(throng_field, name, 0);
AT(throng_field, columns, 8);
AT(throng_field, kind, 16);
AT(throng_field, is_owner_only, 24);
AT(throng_field, capacity, 32);
AT(throng_field, whole_min, 40);
AT(throng_field, whole_max, 48);
AT(throng_field, real_min, 56);
AT(throng_field, real_max, 64);
AT(throng_field, real_step, 72);
SIZED(throng_field, 80);

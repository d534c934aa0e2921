/*
 * Throng's client for game engines. docs/engines/c.md is its manual.
 *
 * A client belongs to one thread at a time. Only throng_pump may be called from another thread, at any moment. No call
 * blocks. Text is UTF-8 and ends with a zero byte. A negative result is a THRONG_ERROR_*, and means that the call
 * changed nothing. Later releases may add constants, so ignore any that you do not know. The structs never change.
 */
#ifndef THRONG_H
#define THRONG_H

#include <stdint.h>

#if defined(THRONG_EXPORTS) && defined(_WIN32)
#define THRONG_API __declspec(dllexport)
#elif defined(THRONG_EXPORTS)
#define THRONG_API __attribute__((visibility("default")))
#else
#define THRONG_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct throng_client throng_client;

/* The fields of an entity, an input, an event, a request or a reply. */
typedef struct throng_values throng_values;

/* Describes the fields of a declaration, or the columns of rows. */
typedef struct throng_layout throng_layout;

/* ---- Version ---- */

/* This header's version, as major * 1000000 + minor * 1000 + patch. */
#define THRONG_VERSION 1000

/* Returns the THRONG_VERSION that the library was built with. An older library may lack functions of this header. */
THRONG_API int32_t throng_version(void);

/* ---- Codes ---- */

enum {
    THRONG_OK = 0,
    THRONG_ERROR_ARGUMENT = -1,
    THRONG_ERROR_MEMORY = -2,
    THRONG_ERROR_SYSTEM = -3,
    THRONG_ERROR_STATE = -4,
    THRONG_ERROR_NOT_FOUND = -5,
    THRONG_ERROR_FIELD_KIND = -6,
    THRONG_ERROR_RANGE = -7,
    THRONG_ERROR_TOO_LONG = -8,
    THRONG_ERROR_FULL = -9,
    THRONG_ERROR_BAD_TOKEN = -10,
    THRONG_ERROR_USED_TOKEN = -11
};

/* Why a connection ended, or never began. */
enum {
    THRONG_END_LEFT = 1,
    THRONG_END_CONNECTION_LOST = 2,
    THRONG_END_TIMED_OUT = 3,
    THRONG_END_TOO_SLOW = 4,
    THRONG_END_KICKED = 5,
    THRONG_END_SHUTDOWN = 6,
    THRONG_END_REPLACED = 7,
    THRONG_END_PROTOCOL_ERROR = 8,
    THRONG_END_OVERLOADED = 9,
    THRONG_END_SERVER_FULL = 10,
    THRONG_END_REFUSED = 11,
    THRONG_END_UPDATE_REQUIRED = 12,
    THRONG_END_TOKEN_REFUSED = 13,
    THRONG_END_NO_ANSWER = 14,
    THRONG_END_NO_TOKEN = 15,
    THRONG_END_MOVED = 16,
    THRONG_END_WRONG_SCHEMA = 17, /* See throng_require */
    THRONG_END_UNKNOWN = 255
};

/* Describes an error or a THRONG_END_* code. The text is never null, and must not be freed. */
THRONG_API const char *throng_code_text(int32_t code);

/* ---- Connecting ---- */

enum { THRONG_TOKEN_BYTES = 2048 };

enum {
    THRONG_OPTION_VERSION = 1,   /* The client's version, which the game may refuse. The default is 1. */
    THRONG_OPTION_TRANSPORT = 2, /* A THRONG_TRANSPORT_* */
    THRONG_OPTION_RETRIES = 3    /* How many times in a row to ask for a new token. The default is 8. */
};

enum { THRONG_TRANSPORT_AUTO = 0, THRONG_TRANSPORT_UDP = 1, THRONG_TRANSPORT_TCP = 2 };

THRONG_API int32_t throng_create(throng_client **client);

/*
 * Frees the client, sends the server one disconnect packet, and does not wait for an answer. No other thread may be
 * in throng_pump.
 */
THRONG_API void throng_destroy(throng_client *client);

/* Sets an option, which takes effect at the next throng_connect. */
THRONG_API int32_t throng_set_option(throng_client *client, int32_t option, int32_t value);

/* Connects to this IP address, such as a relay's, in place of the token's addresses. A null ip undoes that. */
THRONG_API int32_t throng_set_via(throng_client *client, const char *ip, int32_t port);

/*
 * For the development login, gives each client on one machine its own account. Returns the lowest number from 1 to
 * 1,024 that no other client holds in this folder, which must exist. The client holds the number by a lock on a file
 * there, until throng_destroy or the end of the process. A later call returns the same number, whatever its folder.
 */
THRONG_API int32_t throng_claim_account_number(throng_client *client, const char *folder);

/* Starts to connect, with a token that has never been used. Exactly one THRONG_EVENT_ENDED will follow. */
THRONG_API int32_t throng_connect(throng_client *client, const uint8_t *token, int32_t length);

/* Answers THRONG_EVENT_TOKEN_WANTED when the game could not get a token. It counts as a failed attempt. */
THRONG_API int32_t throng_no_token(throng_client *client);

/*
 * Disconnects and stops retrying. Messages already sent get a moment to arrive first, so keep updating and polling
 * until THRONG_EVENT_ENDED.
 */
THRONG_API int32_t throng_leave(throng_client *client);

/* ---- Each rendered frame ---- */

enum {
    THRONG_EVENT_CONNECTED = 1,    /* code: the game's version */
    THRONG_EVENT_ENDED = 2,        /* code: a THRONG_END_*. text: for people. number: 1 if a retry follows. */
    THRONG_EVENT_TOKEN_WANTED = 3, /* Answer with throng_connect or throng_no_token, now or later */
    THRONG_EVENT_MESSAGE = 4,      /* code: the channel. bytes, length. */
    THRONG_EVENT_WORLD = 5,        /* The schema has arrived. The mirror is still empty. */
    THRONG_EVENT_ENTERED = 6,      /* entity. text: its type. */
    THRONG_EVENT_UPDATED = 7,      /* entity. text: its type. */
    THRONG_EVENT_LEFT = 8,         /* entity. text: its type. code: a THRONG_LEAVE_*. values: its final fields. */
    THRONG_EVENT_GAME = 9,         /* text: the event's name. tick, values. */
    THRONG_EVENT_REPLY = 10,       /* number: the request's number. values. */
    THRONG_EVENT_FAILURE = 11,     /* number: the request's number. text: why the request failed. */
    THRONG_EVENT_RECONCILED = 12,  /* entity: the avatar. Its pose at `tick` includes inputs up to `number`. */
    THRONG_EVENT_TELEPORTED = 13,  /* The player is in another world, with its own ticks. Every entity has left. */
    THRONG_EVENT_CROSSED = 14,     /* Another server has taken the player over. The game need do nothing. */
    THRONG_EVENT_STEPS_DUE = 15    /* Only gives the game a turn to call throng_next_step */
};

/*
 * Why an entity left. It is already out of the mirror at THRONG_EVENT_LEFT, but throng_get_pose gives its final pose
 * until the next throng_poll.
 */
enum {
    THRONG_LEAVE_DESPAWNED = 1,
    THRONG_LEAVE_OUT_OF_VIEW = 2,
    THRONG_LEAVE_TELEPORTED = 3, /* The player has gone to another world */
    THRONG_LEAVE_DISCONNECTED = 4
};

/* An event's pointers are valid until the next throng_poll. Members that its kind does not use are zero, or "". */
typedef struct throng_event {
    int32_t kind;
    int32_t code;
    int64_t entity;
    int64_t number;
    int64_t tick;
    int64_t length;
    const uint8_t *bytes;
    const char *text;
    const throng_values *values;
} throng_event;

/* Does what throng_pump does, and fixes the time that poses and ticks refer to until the next update. */
THRONG_API int32_t throng_update(throng_client *client);

/*
 * Sends and receives packets, and nothing else. Any thread may call it, such as one that keeps the connection alive
 * while a level loads.
 */
THRONG_API int32_t throng_pump(throng_client *client);

/*
 * Returns 1 and fills in the next event that is due, or 0 if there is none. Only this call changes the mirror, so poll
 * until it returns 0. What another thread pumps during those polls waits for the next ones, so the loop always ends.
 */
THRONG_API int32_t throng_poll(throng_client *client, throng_event *event);

enum {
    THRONG_GAUGE_SERVER_SECONDS = 1, /* The server's clock at the last update. It never runs backwards. */
    THRONG_GAUGE_RTT_SECONDS = 2,
    THRONG_GAUGE_JITTER_SECONDS = 3,
    THRONG_GAUGE_LOSS = 4, /* From 0 to 1 */
    THRONG_GAUGE_SENT_BYTES_PER_SECOND = 5,
    THRONG_GAUGE_RECEIVED_BYTES_PER_SECOND = 6,
    THRONG_GAUGE_ALLOWED_BYTES_PER_SECOND = 7,
    THRONG_GAUGE_OVER_TCP = 8,
    THRONG_GAUGE_CONNECTIONS = 9, /* More than one near a cluster's frontier */
    THRONG_GAUGE_TICK_RATE = 10,
    THRONG_GAUGE_EXTENT = 11,
    THRONG_GAUGE_SNAPSHOT_TICK = 12,
    THRONG_GAUGE_PRESENT_TICK = 13,
    THRONG_GAUGE_INTERPOLATION_TICK = 14,
    THRONG_GAUGE_CONFIRMED_INPUT = 15,
    THRONG_GAUGE_TIMELINE = 16 /* The THRONG_TIMELINE_* that is in force, whether stated or inferred */
};

/* Returns the value of a THRONG_GAUGE_*, or 0 while there is nothing to measure. */
THRONG_API double throng_gauge(throng_client *client, int32_t gauge);

/* ---- Messages ---- */

/* The channels that a game has unless it declares its own. */
enum {
    THRONG_CHANNEL_UNRELIABLE = 0,
    THRONG_CHANNEL_SEQUENCED = 1,
    THRONG_CHANNEL_RELIABLE = 2,
    THRONG_CHANNEL_ORDERED = 3,
    THRONG_CHANNEL_BULK = 4
};

/* Queues a copy of the message, which is sent at the next update or pump. */
THRONG_API int32_t throng_send(throng_client *client, int32_t channel, const uint8_t *bytes, int32_t length);

/* Returns how many bytes on the channel are waiting to be sent or acked. */
THRONG_API int32_t throng_queued_bytes(throng_client *client, int32_t channel);

/* ---- The mirror: the client's copy of the entities in view, from THRONG_EVENT_WORLD to THRONG_EVENT_ENDED ---- */

enum { THRONG_ROLE_OTHERS = 0, THRONG_ROLE_OWNED = 1, THRONG_ROLE_AVATAR = 2 };

/* An entity's pointers are valid until the next throng_poll. To refer to the entity later, keep its id. */
typedef struct throng_entity {
    int64_t id;
    int64_t updated_tick;
    int64_t role;
    const char *type;
    const throng_values *values;
} throng_entity;

/* Velocity is in units a second. The heading is in radians from the x axis towards the y axis. */
typedef struct throng_pose {
    double x, y, z;
    double velocity_x, velocity_y, velocity_z;
    double heading;
} throng_pose;

/* The unit quaternion that turns the world's axes into an entity's own, of which x points forward. */
typedef struct throng_orientation {
    double x, y, z, w;
} throng_orientation;

enum {
    THRONG_POSE_LATEST = 0,       /* At the newest snapshot's tick */
    THRONG_POSE_INTERPOLATED = 1, /* For drawing the recent past, which is more accurate than extrapolating */
    THRONG_POSE_EXTRAPOLATED = 2, /* For drawing the present. Corrections are smoothed, and the avatar predicted. */
    THRONG_POSE_PREDICTED = 3     /* The avatar after all the inputs so far, with no smoothing */
};

enum { THRONG_TIMELINE_INTERPOLATED = 1, THRONG_TIMELINE_EXTRAPOLATED = 2 };

/*
 * Says which moment the game shows, in this connection and later ones. That decides when the mirror changes, and how
 * far back the server's hit tests go. Until a game says, its timeline is interpolated from the first time that it reads
 * an interpolated pose, and until it has read only extrapolated poses of others' entities for a second.
 */
THRONG_API int32_t throng_set_timeline(throng_client *client, int32_t timeline);

/* Lists the entities in the order of their ids. An index past the last returns THRONG_ERROR_NOT_FOUND. */
THRONG_API int32_t throng_entity_at(throng_client *client, int32_t index, throng_entity *entity);
THRONG_API int32_t throng_find_entity(throng_client *client, int64_t id, throng_entity *entity);

/*
 * Returns how many fields the THRONG_EVENT_UPDATED just polled has changed, and copies at most `capacity` of their
 * indices, in ascending order. For motion alone the result is 0. After any other poll it is THRONG_ERROR_STATE.
 */
THRONG_API int32_t throng_changed_fields(throng_client *client, int32_t *indices, int32_t capacity);

/* Returns the id of the player's own entity, or 0 if there is none. */
THRONG_API int64_t throng_avatar(throng_client *client);

THRONG_API int32_t throng_get_pose(throng_client *client, int64_t id, int32_t which, throng_pose *pose);

/* Gives the orientation of the same pose. Without a full one in the entity's type, it is a turn by the heading. */
THRONG_API int32_t throng_get_orientation(throng_client *client, int64_t id, int32_t which,
                                          throng_orientation *orientation);

/*
 * Returns the id of the entity that this one is attached to on the game's timeline, or 0 if there is none in view. Each
 * pose of an attached entity follows the same pose of its parent, so draw both by the same THRONG_POSE_*.
 */
THRONG_API int64_t throng_parent(throng_client *client, int64_t id);

/* Gives the dead-reckoned pose for any tick. It is not smoothed, so it jumps when a snapshot corrects it. */
THRONG_API int32_t throng_estimate(throng_client *client, int64_t id, double tick, throng_pose *pose);

/*
 * Starts drawing a unit on its way to a position that the player has just ordered, before the server confirms the
 * order. The unit goes back if the server sends no new goal within three seconds.
 */
THRONG_API int32_t throng_anticipate(throng_client *client, int64_t id, double x, double y, double z, double speed);

/* ---- Inputs and requests ---- */

/*
 * Returns the fields of the next input, which keep their values from one input to the next. They are freed with the
 * mirror. Without a mirror the result is null.
 */
THRONG_API throng_values *throng_input(throng_client *client);

/*
 * Returns 1 if an input is due, which happens once a tick, or else 0. Call it in a loop, and send an input for each 1.
 */
THRONG_API int32_t throng_input_due(throng_client *client);

/*
 * Sends the input, together with recent unconfirmed inputs, and returns its number, which counts from 1. It goes at
 * once, unless another input is due already. Then it goes with that one, or at the next update.
 */
THRONG_API int64_t throng_send_input(throng_client *client);

/*
 * Applies one input to the avatar's pose. The client calls it again for each replay of an input, and it may call only
 * throng_mark_jump and the functions under Fields.
 */
typedef void (*throng_predictor)(void *context, throng_pose *body, const throng_values *input, double seconds);

/*
 * Turns on prediction, so that each input moves the avatar at once, in this connection and later ones. A null predictor
 * turns it off.
 */
THRONG_API int32_t throng_predict_with(throng_client *client, throng_predictor predictor, void *context);

/*
 * A predictor that may also change the avatar's fields, such as stamina, and its full orientation if its type has one.
 * A change of the orientation sets the heading, and a change of the heading alone turns the orientation about z.
 */
typedef void (*throng_entity_predictor)(void *context, throng_pose *body, throng_orientation *orientation,
                                        throng_values *fields, const throng_values *input, double seconds);

/* Like throng_predict_with. Each of the two replaces the other's predictor. */
THRONG_API int32_t throng_predict_entity_with(throng_client *client, throng_entity_predictor predictor, void *context);

enum {
    THRONG_PREDICT_OFF = 0,
    THRONG_PREDICT_POSE = 1,  /* A step may change what a throng_predictor may */
    THRONG_PREDICT_ENTITY = 2 /* A step may change what a throng_entity_predictor may */
};

/* One input to apply to the avatar. The game changes the body, the orientation, the fields and has_jumped. */
typedef struct throng_step {
    throng_pose body;
    throng_orientation orientation;
    double seconds;
    int64_t number;     /* The input's number */
    int64_t is_replay;  /* 1 if the step follows a correction, and 0 if the input has just been sent */
    int64_t has_jumped; /* Setting it to 1 does what throng_mark_jump does */
    const throng_values *input;
    throng_values *fields; /* Null unless the mode is THRONG_PREDICT_ENTITY */
} throng_step;

/*
 * Turns on prediction with no callback, in this connection and later ones, in place of any predictor. After this call,
 * each throng_poll and each throng_send_input, run the steps that are due before doing anything else:
 *
 *     throng_step step;
 *     while (throng_next_step(client, &step) == 1) {
 *         move(&step.body, step.input, step.seconds);
 *         throng_finish_step(client, &step);
 *     }
 */
THRONG_API int32_t throng_predict_by_steps(throng_client *client, int32_t mode);

/*
 * Returns 1 and begins the next step, or 0 if none is due. A step that has not been finished is abandoned by this call,
 * by throng_poll, by throng_send_input and by any change of the predictor. An abandoned step changes neither the
 * avatar's pose nor its fields. A step's pointers are valid until it is finished or abandoned.
 */
THRONG_API int32_t throng_next_step(throng_client *client, throng_step *step);

/* Applies the step that was begun. If that has been finished or abandoned, the result is THRONG_ERROR_STATE. */
THRONG_API int32_t throng_finish_step(throng_client *client, const throng_step *step);

/*
 * Returns the avatar's fields after all the inputs so far, which are valid until the next throng_poll. With no avatar,
 * or with neither a throng_entity_predictor nor THRONG_PREDICT_ENTITY, the result is null.
 */
THRONG_API const throng_values *throng_predicted_fields(throng_client *client);

/*
 * Says that the move which the predictor is making is a jump, so that the avatar is not drawn on the way. Outside a
 * predictor or a step it returns THRONG_ERROR_STATE.
 */
THRONG_API int32_t throng_mark_jump(throng_client *client);

/*
 * Begins a request, and gives its fields to fill in. They are valid until the next request is begun or
 * THRONG_EVENT_ENDED is polled.
 */
THRONG_API int32_t throng_begin_request(throng_client *client, const char *name, throng_values **values);

/* The same, by the request's index in THRONG_SECTION_REQUESTS. */
THRONG_API int32_t throng_begin_request_at(throng_client *client, int32_t index, throng_values **values);

/*
 * Sends the request that was begun, and returns its number, which counts from 0. Exactly one reply or failure will
 * carry that number.
 */
THRONG_API int64_t throng_send_request(throng_client *client);

/* ---- Fields ---- */

enum {
    THRONG_FIELD_WHOLE = 0,
    THRONG_FIELD_REAL = 1,
    THRONG_FIELD_FLAG = 2,
    THRONG_FIELD_ANGLE = 3,
    THRONG_FIELD_TEXT = 4,
    THRONG_FIELD_LIST = 5,
    THRONG_FIELD_BYTES = 6,
    THRONG_FIELD_ROWS = 7
};

/* Returns a field's THRONG_FIELD_* kind, and gives its name. An index past the last returns THRONG_ERROR_NOT_FOUND. */
THRONG_API int32_t throng_field_at(const throng_values *values, int32_t index, const char **name);

/* A flag is read and set as a whole of 0 or 1, and an angle as a real in radians. */
THRONG_API int32_t throng_get_whole(const throng_values *values, const char *name, int64_t *value);
THRONG_API int32_t throng_get_real(const throng_values *values, const char *name, double *value);
THRONG_API int32_t throng_get_text(const throng_values *values, const char *name, const char **text);

/* Returns the list's length, and copies at most `capacity` of its numbers. */
THRONG_API int32_t throng_get_list(const throng_values *values, const char *name, int32_t *numbers, int32_t capacity);

/* Returns how many bytes there are, and gives them. They are valid for as long as the values are. */
THRONG_API int32_t throng_get_bytes(const throng_values *values, const char *name, const uint8_t **bytes);

THRONG_API int32_t throng_row_count(const throng_values *values, const char *name);

/*
 * Gives one row, whose fields are the columns. It is valid for as long as the values are. An index past the last
 * returns THRONG_ERROR_NOT_FOUND.
 */
THRONG_API int32_t throng_get_row(const throng_values *values, const char *name, int32_t index,
                                  const throng_values **row);

THRONG_API int32_t throng_set_whole(throng_values *values, const char *name, int64_t value);
THRONG_API int32_t throng_set_real(throng_values *values, const char *name, double value);
THRONG_API int32_t throng_set_text(throng_values *values, const char *name, const char *text);
THRONG_API int32_t throng_set_list(throng_values *values, const char *name, const int32_t *numbers, int32_t count);
THRONG_API int32_t throng_set_bytes(throng_values *values, const char *name, const uint8_t *bytes, int32_t length);

/* Drops the last rows, or adds rows of default values. */
THRONG_API int32_t throng_resize_rows(throng_values *values, const char *name, int32_t count);

/* Gives one row as throng_get_row does, for its columns to be set. */
THRONG_API int32_t throng_edit_row(throng_values *values, const char *name, int32_t index, throng_values **row);

/*
 * Each of these does what its namesake above does, by the field's index and with no search. An index is valid for one
 * connection, because the next server's schema may differ. An index past the last returns THRONG_ERROR_NOT_FOUND.
 */
THRONG_API int32_t throng_get_whole_at(const throng_values *values, int32_t index, int64_t *value);
THRONG_API int32_t throng_get_real_at(const throng_values *values, int32_t index, double *value);
THRONG_API int32_t throng_get_text_at(const throng_values *values, int32_t index, const char **text);
THRONG_API int32_t throng_get_list_at(const throng_values *values, int32_t index, int32_t *numbers, int32_t capacity);
THRONG_API int32_t throng_get_bytes_at(const throng_values *values, int32_t index, const uint8_t **bytes);
THRONG_API int32_t throng_row_count_at(const throng_values *values, int32_t index);
THRONG_API int32_t throng_get_row_at(const throng_values *values, int32_t index, int32_t row_index,
                                     const throng_values **row);

THRONG_API int32_t throng_set_whole_at(throng_values *values, int32_t index, int64_t value);
THRONG_API int32_t throng_set_real_at(throng_values *values, int32_t index, double value);
THRONG_API int32_t throng_set_text_at(throng_values *values, int32_t index, const char *text);
THRONG_API int32_t throng_set_list_at(throng_values *values, int32_t index, const int32_t *numbers, int32_t count);
THRONG_API int32_t throng_set_bytes_at(throng_values *values, int32_t index, const uint8_t *bytes, int32_t length);
THRONG_API int32_t throng_resize_rows_at(throng_values *values, int32_t index, int32_t count);
THRONG_API int32_t throng_edit_row_at(throng_values *values, int32_t index, int32_t row_index, throng_values **row);

/* ---- The schema. Its names and layouts are valid from THRONG_EVENT_WORLD until THRONG_EVENT_ENDED is polled. ---- */

enum {
    THRONG_SECTION_TYPES = 0,
    THRONG_SECTION_INPUT = 1, /* It has one declaration, whose name is "" */
    THRONG_SECTION_EVENTS = 2,
    THRONG_SECTION_REQUESTS = 3,
    THRONG_SECTION_REPLIES = 4 /* Each has its request's name and index */
};

enum {
    THRONG_TRAIT_SPATIAL = 1,  /* Its poses have a z */
    THRONG_TRAIT_ORIENTED = 2, /* It has a full orientation, and not only a heading */
    THRONG_TRAIT_ATTACHABLE = 4
};

/* An entity type, the input, an event, a request or a reply. */
typedef struct throng_declaration {
    const char *name;
    const throng_layout *layout;
    int64_t traits; /* A sum of THRONG_TRAIT_*, for an entity type */
} throng_declaration;

/* A field, or a column of rows. Members that its kind does not use are zero. */
typedef struct throng_field {
    const char *name;
    const throng_layout *columns;         /* Of rows */
    int64_t kind;                         /* A THRONG_FIELD_* */
    int64_t is_owner_only;                /* 1 if the field has its default value for all but the entity's owner */
    int64_t capacity;                     /* The most bytes of a text or of bytes, numbers of a list, or rows */
    int64_t whole_min, whole_max;         /* Of a whole, a flag, or each number of a list */
    double real_min, real_max, real_step; /* Of a real or an angle */
} throng_field;

/* Lists a THRONG_SECTION_*. An index past the last returns THRONG_ERROR_NOT_FOUND. */
THRONG_API int32_t throng_schema_at(throng_client *client, int32_t section, int32_t index,
                                    throng_declaration *declaration);

/* Returns a declaration's index in its section. */
THRONG_API int32_t throng_schema_find(throng_client *client, int32_t section, const char *name);

/* Lists a layout's fields. An index past the last returns THRONG_ERROR_NOT_FOUND. */
THRONG_API int32_t throng_layout_at(const throng_layout *layout, int32_t index, throng_field *field);

/* Returns a field's index. */
THRONG_API int32_t throng_layout_find(const throng_layout *layout, const char *name);

/* For null values the result is null. */
THRONG_API const throng_layout *throng_layout_of(const throng_values *values);

/* Returns the index of the declaration that these values are of. A row has none, and returns THRONG_ERROR_NOT_FOUND. */
THRONG_API int32_t throng_declaration_index(const throng_values *values);

/*
 * Says that the game needs a declaration, one of its fields, or a column of that field, in this connection and later
 * ones. `field` and `column` may be null. `kind` is the THRONG_FIELD_* of the last of those two that is given, and is
 * ignored if neither is. A schema that lacks it ends the connection with THRONG_END_WRONG_SCHEMA, in place of
 * THRONG_EVENT_WORLD, and no retry follows. A schema that has arrived already is checked at once. A repeat does
 * nothing.
 */
THRONG_API int32_t throng_require(throng_client *client, int32_t section, const char *declaration, const char *field,
                                  const char *column, int32_t kind);

#ifdef __cplusplus
}
#endif

#endif

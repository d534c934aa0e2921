/* Copies fields between the C client's values and Godot's Dictionaries. */
#ifndef THRONG_GODOT_FIELDS_H
#define THRONG_GODOT_FIELDS_H

#include "variants.h"

#include <throng.h>

/* A text for the game's developer. It is empty if nothing is wrong. */
typedef struct problem {
    char text[400];
} problem;

/* Makes a Dictionary of every field, which is empty for null values. */
void fields_put_all(variant *slot, const throng_values *values);

void fields_put_some(variant *slot, const throng_values *values, const int32_t *indices, int32_t count);

/* Sets each valid field of the Dictionary's, and describes the first that is not valid. */
void fields_set(throng_values *values, const variant *dictionary, problem *first);

#endif

// Grass and paths, by their place in the world, so that the ground's mesh can follow the hero.
shader_type spatial;
render_mode specular_disabled;

#include "noise.gdshaderinc"

uniform vec3 dark_grass : source_color = vec3(0.27, 0.47, 0.22);
uniform vec3 light_grass : source_color = vec3(0.5, 0.64, 0.27);
uniform vec3 earth : source_color = vec3(0.69, 0.58, 0.39);

varying vec2 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	float detail = value_noise(place * 0.9);
	vec3 grass = mix(dark_grass, light_grass, 0.75 * value_noise(place * 0.13) + 0.25 * detail);
	float from_path = abs(value_noise(place * 0.05) - 0.3) + 0.016 * detail;
	ALBEDO = mix(earth * (0.92 + 0.12 * detail), grass, smoothstep(0.033, 0.038, from_path));
}

// A gradient with clouds, and two ranges of mountains whose feet have the fog's color.
shader_type sky;

#include "noise.gdshaderinc"

uniform vec3 zenith : source_color = vec3(0.25, 0.5, 0.88);
uniform vec3 haze : source_color = vec3(0.74, 0.84, 0.88);
uniform vec3 rock : source_color = vec3(0.36, 0.49, 0.66);

vec3 with_mountains(vec3 behind, vec3 direction, float frequency, float height, float nearness) {
	vec2 bearing = normalize(direction.xz) * frequency;
	float ridge = 0.7 * (1.0 - abs(2.0 * value_noise(bearing) - 1.0)) + 0.22 * value_noise(bearing * 3.0)
			+ 0.06 * value_noise(bearing * 10.0);
	vec3 mountain = mix(haze, rock, nearness * smoothstep(-0.02, height * 0.8, direction.y));
	return mix(behind, mountain, smoothstep(0.0, 0.002, ridge * height - direction.y));
}

void sky() {
	vec3 color = mix(haze, zenith, smoothstep(0.0, 0.4, EYEDIR.y));
	vec2 overhead = EYEDIR.xz / (abs(EYEDIR.y) + 0.15);
	float cloud = 0.7 * value_noise(overhead * 1.6) + 0.3 * value_noise(overhead * 5.0);
	color = mix(color, vec3(1.0), 0.8 * smoothstep(0.55, 0.75, cloud) * smoothstep(0.02, 0.15, EYEDIR.y));
	color = with_mountains(color, EYEDIR, 3.0, 0.15, 0.65);
	COLOR = with_mountains(color, EYEDIR, 4.7, 0.085, 1.0);
}

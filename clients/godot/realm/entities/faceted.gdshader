// Shades each face flat, and hides what is so near the camera that it would block the view.
shader_type spatial;
render_mode specular_disabled;

uniform vec3 color : source_color;
uniform float glow = 0.0;
uniform float hidden_within = 0.0;

void fragment() {
	if (!IN_SHADOW_PASS && length(VERTEX) < hidden_within) {
		discard;
	}
	vec3 face = normalize(cross(dFdx(VERTEX), dFdy(VERTEX)));
	NORMAL = face * sign(dot(face, VIEW));
	ALBEDO = color;
	EMISSION = color * glow;
}

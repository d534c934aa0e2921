// A bar that faces the camera.
shader_type spatial;
render_mode unshaded, fog_disabled, shadows_disabled;

uniform float share = 1.0;

void vertex() {
	MODELVIEW_MATRIX = VIEW_MATRIX * mat4(INV_VIEW_MATRIX[0], INV_VIEW_MATRIX[1], INV_VIEW_MATRIX[2], MODEL_MATRIX[3]);
}

void fragment() {
	vec2 inner = (UV - 0.5) / vec2(0.96, 0.66) + 0.5;
	bool is_filled = inner.x > 0.0 && inner.x < share && inner.y > 0.0 && inner.y < 1.0;
	ALBEDO = is_filled ? vec3(0.92, 0.24, 0.2) : vec3(0.1, 0.08, 0.1);
}

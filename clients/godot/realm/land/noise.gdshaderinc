// A number from 0 to 1 for each point of a grid.
float grid_value(vec2 point) {
	uvec2 cell = uvec2(ivec2(point) + 65536);
	uint bits = cell.x * 374761393u + cell.y * 668265263u;
	bits = (bits ^ (bits >> 13u)) * 1274126177u;
	return float((bits ^ (bits >> 16u)) & 65535u) / 65535.0;
}

// The same, blended between the grid's points.
float value_noise(vec2 point) {
	vec2 cell = floor(point);
	vec2 blend = smoothstep(0.0, 1.0, point - cell);
	return mix(
			mix(grid_value(cell), grid_value(cell + vec2(1.0, 0.0)), blend.x),
			mix(grid_value(cell + vec2(0.0, 1.0)), grid_value(cell + vec2(1.0, 1.0)), blend.x),
			blend.y);
}

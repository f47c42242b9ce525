// Uses the seat function as a host would, so that a compiler checks all of it.

RWStructuredBuffer<float4> table : register(u0);
RWStructuredBuffer<float> heights_m : register(u1);

float4 facett_seat_texel(int index) { return table[index]; }
float facett_seat_height(int2 vertex, int slot) { return heights_m[(slot * 33 + vertex.y) * 33 + vertex.x]; }

#include "facett_vertex.hlsl"
#include "facett_seat.hlsl"

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
	int3 place = facett_unpack_place(table[id.x].xyz);
	table[id.x] = float4(float3(facett_place_point(place)), facett_seat(place).height_m);
}

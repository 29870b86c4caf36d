// Each result depends on the work-item and on an argument, so no buffer holds them by chance.
__kernel void self_test(__global uint *results, uint seed)
{
    uint item = get_global_id(0);
    results[item] = item * item + seed;
}

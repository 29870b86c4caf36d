// What the kernels that measure a device share. The host defines GROUP, the size of a work-group.
//
// Every kernel adds what it has worked out to one running total, which the host checks.

#define IN_GROUPS __attribute__((reqd_work_group_size(GROUP, 1, 1)))

// Adds the lanes of a vector of uint to `sum`.
#define ADD_LANES(sum, type, vector)                                    \
    {                                                                   \
        union { type whole; uint lanes[sizeof(type) / 4]; } parts;      \
        parts.whole = vector;                                           \
        for (uint lane = 0; lane < sizeof(type) / 4; lane++)            \
            sum += parts.lanes[lane];                                   \
    }

// Adds up each group first, because a million additions to one global word would be measured too.
#define ADD_TO_TOTAL(total, sum)                                        \
    local uint group_sum;                                               \
    if (get_local_id(0) == 0)                                           \
        group_sum = 0;                                                  \
    barrier(CLK_LOCAL_MEM_FENCE);                                       \
    atomic_add(&group_sum, sum);                                        \
    barrier(CLK_LOCAL_MEM_FENCE);                                       \
    if (get_local_id(0) == 0)                                           \
        atomic_add(total, group_sum);

// The least that a launch can do and still be checked.
kernel void count_launch(global uint *total)
{
    *total += 1;
}

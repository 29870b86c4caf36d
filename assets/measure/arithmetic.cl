// The host includes this once for each type of number, after these definitions:
//
//   NAME             the kernel's name
//   SCALAR, VECTOR   the type, and the vector of it in which the device computes
//   LANE_NUMBERS     a VECTOR that holds 0, 1, 2 and so on
//   SUMS, TO_SUMS    the vector of uint with as many lanes, and the conversion to it
//   EACH_CHAIN(f)    f(0) f(1) and so on, for chains of results that do not wait for each other
//   EACH_PAIR(s)     s, as often as a round has pairs of steps
//
// The host passes a factor of -1, which the compiler cannot know. A pair of steps then adds 1 to
// each chain, so the result is a whole number that tells how many steps were made.
// A chain starts afresh in each block, before it outgrows the numbers that its type holds exactly.

#define START(n) VECTOR x##n = first + (SCALAR)n;
// fma() and mad() are far slower than the operators on some drivers. The terms are constants,
// because a third register costs NVIDIA's doubles 8% of their speed.
#define FIRST_STEP(n) x##n = factor * x##n + (SCALAR)1;
#define SECOND_STEP(n) x##n = factor * x##n + (SCALAR)2;
#define COLLECT(n) sums += TO_SUMS(x##n);

kernel IN_GROUPS void NAME(global uint *total, int minus_one, uint blocks, uint rounds)
{
    VECTOR factor = (VECTOR)((SCALAR)minus_one);
    uint item = get_global_id(0);
    SUMS sums = 0;
    for (uint block = 0; block < blocks; block++) {
        VECTOR first = LANE_NUMBERS + (SCALAR)(item % 16 + block % 16);
        EACH_CHAIN(START)
        for (uint done = 0; done < rounds; done++) {
            EACH_PAIR(EACH_CHAIN(FIRST_STEP) EACH_CHAIN(SECOND_STEP))
        }
        EACH_CHAIN(COLLECT)
    }
    uint sum = 0;
    ADD_LANES(sum, SUMS, sums)
    // An error that all items share is multiplied by their number. If that were a power of two,
    // the error could vanish from the total, so the first item counts twice.
    ADD_TO_TOTAL(total, item == 0 ? 2 * sum : sum)
}

#undef NAME
#undef SCALAR
#undef VECTOR
#undef LANE_NUMBERS
#undef SUMS
#undef TO_SUMS

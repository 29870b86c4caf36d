// Memory is filled and read in pages of 4 KiB. The host puts these definitions first:
//
//   WORDS   the vector of uint in which memory is read
//   RUN     how many pages in a row are read

#define PAGE_BYTES 4096
#define PAGE_VECTORS (PAGE_BYTES / (uint)sizeof(WORDS))

uint scrambled(uint word)
{
    word *= 0x9e3779b1u;
    return word ^ (word >> 15);
}

// Each group fills one page with words that do not compress. Yet their sum is known: the four
// words at an index add up to that index, and to 1 at index 0.
kernel IN_GROUPS void fill_pages(global uint4 *data, uint first_page)
{
    uint start = (first_page + (uint)get_group_id(0)) * (PAGE_BYTES / 16);
    for (uint offset = get_local_id(0); offset < PAGE_BYTES / 16; offset += GROUP) {
        uint index = start + offset;
        uint x = scrambled(index + 1);
        uint y = scrambled(x);
        uint z = scrambled(y);
        data[index] = (uint4)(x, y, z, max(index, 1u) - x - y - z);
    }
}

// Each group adds up four runs of pages side by side, so that several loads are always under way.
// The mask wraps the pages around, so that one launch can read a small part of the buffer many times.
kernel IN_GROUPS void add_pages(global uint *total, global const WORDS *data, uint first_page, uint mask)
{
    uint start = first_page + (uint)get_group_id(0) * 4 * RUN;
    global const WORDS *own = data + get_local_id(0);
    WORDS sums = 0;
    for (uint done = 0; done < RUN; done++) {
        uint page = start + done;
        global const WORDS *a = own + (page & mask) * PAGE_VECTORS;
        global const WORDS *b = own + ((page + RUN) & mask) * PAGE_VECTORS;
        global const WORDS *c = own + ((page + 2 * RUN) & mask) * PAGE_VECTORS;
        global const WORDS *d = own + ((page + 3 * RUN) & mask) * PAGE_VECTORS;
        for (uint offset = 0; offset < PAGE_VECTORS; offset += GROUP)
            sums += a[offset] + b[offset] + c[offset] + d[offset];
    }
    uint sum = 0;
    ADD_LANES(sum, WORDS, sums)
    ADD_TO_TOTAL(total, sum)
}

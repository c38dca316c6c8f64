// The two strategies that fetch each candidate's whole record.
//
// LOOP_MASKED does all the arithmetic for every candidate, and has no branch to diverge on.
// LOOP_BRANCH skips it where no fish of a wave has its candidate in range, as in thin water.

void begin_spans(Searcher searcher) {}

void take_span(inout Found found, Searcher searcher, Span span, uint first, uint end) {
    for (uint slot = first; slot < end; slot++) {
        uvec4 record = record_at(slot);
        NeighborSample other = sample_record(searcher, span.viewpoint, record);
        bool counts = in_range(searcher.relation.senses, other) && slot != searcher.slot;
#if LOOP == LOOP_MASKED
        visit_record(found, searcher, other, record, slot, counts);
#else
        if (counts) {
            visit_record(found, searcher, other, record, slot, true);
        }
#endif
    }
}

void end_spans(inout Found found, Searcher searcher) {}

package dev.daybits.rollup;

import dev.daybits.keys.LaneKeys;
import dev.daybits.keys.Piece;
import dev.daybits.keys.PieceSize;
import dev.daybits.model.Activity;
import dev.daybits.model.sets.Bitmap;
import dev.daybits.model.streaks.DefinedRule;
import dev.daybits.store.lanes.Catalog;
import dev.daybits.store.lanes.LaneSizes;
import dev.daybits.store.lanes.Lanes;
import dev.daybits.store.redis.Chunks;
import dev.daybits.store.redis.Throttle;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Packs a finished day's rare blocks, and frees the room that Redis allocated for its other pieces to grow into. */
@Singleton
class Trimmer {
    /** Bound how long one script holds Redis, to a millisecond or two. Packing a block takes a pass over it in Lua. */
    private static final int BLOCK_BYTES_PER_SCRIPT = 192 << 10;

    private static final int MAX_BLOCKS_PER_SCRIPT = 64;
    private static final int SHEETS_PER_SCRIPT = 4;

    private final Throttle throttle = new Throttle(1);
    private final Lanes lanes;
    private final Catalog catalog;

    Trimmer(Lanes lanes, Catalog catalog) {
        this.lanes = lanes;
        this.catalog = catalog;
    }

    /** Blocks, and is safe to repeat. */
    void trim(Activity activity, List<LocalDate> dates) {
        if (dates.isEmpty()) {
            return;
        }
        LaneSizes sizes = lanes.sizes();
        List<YearMonth> months = catalog.current().hasCalendar(activity)
                ? dates.stream().map(YearMonth::from).distinct().toList()
                : List.of();
        int blocksPerScript =
                Math.min(MAX_BLOCKS_PER_SCRIPT, BLOCK_BYTES_PER_SCRIPT / Math.max(1, sizes.longestBlockBytes()));
        var jobs = new ArrayList<TrimJob>();
        for (LaneKeys lane : lanes.all()) {
            List<Piece.Block> blocks = dates.stream()
                    .flatMap(date -> sizes.pieces(lane.lane(), PieceSize.BLOCK).stream()
                            .map(block -> new Piece.Block(new Bitmap.Day(activity, date), block)))
                    .toList();
            List<Piece.Calendar> sheets = months.stream()
                    .flatMap(month -> sizes.pieces(lane.lane(), PieceSize.SHEET).stream()
                            .map(sheet -> new Piece.Calendar(activity, month, sheet)))
                    .toList();
            Chunks.of(blocks, blocksPerScript).forEach(some -> jobs.add(new TrimJob(lane, some)));
            Chunks.of(sheets, SHEETS_PER_SCRIPT).forEach(some -> jobs.add(new TrimJob(lane, some)));
        }
        throttle.map(jobs, lanes::run);
    }

    /** Trims the sheets of clocks and standings that a growing lane has lengthened: its last two. Blocks. */
    void trimLastSheets(List<DefinedRule> rules) {
        LaneSizes sizes = lanes.sizes();
        var jobs = new ArrayList<TrimJob>();
        for (LaneKeys lane : lanes.all()) {
            List<Integer> sheets = sizes.pieces(lane.lane(), PieceSize.SHEET);
            for (int sheet : sheets.subList(Math.max(0, sheets.size() - 2), sheets.size())) {
                jobs.add(new TrimJob(
                        lane,
                        Stream.<Piece>concat(
                                        Stream.of(new Piece.Clocks(sheet)),
                                        rules.stream().map(rule -> new Piece.Standings(rule.name(), sheet)))
                                .toList()));
            }
        }
        throttle.map(jobs, lanes::run);
    }
}

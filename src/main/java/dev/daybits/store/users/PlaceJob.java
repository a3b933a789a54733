package dev.daybits.store.users;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.daybits.keys.Address;
import dev.daybits.keys.Entries;
import dev.daybits.keys.LaneKeys;
import dev.daybits.keys.Place;
import dev.daybits.model.Activity;
import dev.daybits.store.lanes.Job;
import dev.daybits.store.redis.Script;
import io.vertx.core.json.JsonObject;
import io.vertx.redis.client.Response;
import java.time.YearMonth;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Looks for some addresses of one home in a lane, and may give places to those that it lacks. */
final class PlaceJob extends Job<PlaceJob.Located> {
    /** So many ids of a page get the whole page. */
    static final int CROWD = 4;

    private static final Script SCRIPT = Script.named("users/place");

    /** What is known of the lanes besides the first, whose room is used only while they are empty. */
    enum Others {
        UNKNOWN,
        EMPTY,
        USED
    }

    /**
     * @param places also of all ids that stand alone from a page that was asked about
     * @param takesAll whether the lane still takes all new users, so that no other has any
     */
    record Located(LaneKeys lane, Map<Address, Place> places, boolean takesAll, Layout layout) {
        List<List<Address>> lacking(List<List<Address>> entries) {
            return entries.stream()
                    .filter(ids -> !places.keySet().containsAll(ids))
                    .toList();
        }
    }

    private final List<List<Address>> entries;
    private final boolean claims;
    private final Others others;
    private final List<Activity> calendars;

    /** @param entries the distinct addresses that share each entry */
    PlaceJob(LaneKeys lane, List<List<Address>> entries, boolean claims, Others others, List<Activity> calendars) {
        super(SCRIPT, lane);
        this.entries = entries;
        this.claims = claims;
        this.others = others;
        this.calendars = calendars;
    }

    @Override
    protected JsonObject arguments() {

        for (List<Address> ids : entries) {
            if (ids.get(0).isPaged()) {
                var line = new StringBuilder(ids.get(0).entry());
                ids.subList(0, Math.min(CROWD, ids.size()))
                        .forEach(id -> line.append(' ').append(id.within()));
                attach(line.toString().getBytes(UTF_8));
            } else {
                attach(Entries.alone(ids.get(0)));
            }
        }

        return JsonObject.of(
                "claims",
                claims,
                "others",
                others.name(),
                "home",
                !entries.isEmpty() && entries.get(0).get(0).home().equals(lane.lane()),
                "names",
                declare(lane.names()),
                "months",
                calendars.stream().map(lane::months).map(this::declare).toList());
    }

    @Override
    protected Located read(Response reply) {
        var months = new LinkedHashMap<Activity, List<YearMonth>>();
        for (Activity activity : calendars) {
            months.put(
                    activity,
                    reply.get(2).get(months.size()).stream()
                            .map(month -> month(month.toString()))
                            .sorted()
                            .toList());
        }
        var places = new HashMap<Address, Place>();
        for (int i = 0; i < entries.size(); i++) {
            addPlaces(entries.get(i), reply.get(3).get(i).toString().split(" ", -1), places);
        }
        return new Located(
                lane, places, reply.get(0).toBoolean(), new Layout(reply.get(1).toBoolean(), months));
    }

    private void addPlaces(List<Address> ids, String[] found, Map<Address, Place> places) {
        if (!found[0].isEmpty()) {
            int offset = Integer.parseInt(found[0]);
            Place.Kind kind = !ids.get(0).isPaged()
                    ? Place.Kind.ALONE
                    : found.length > 1 ? Place.Kind.IN_PAGE : Place.Kind.IN_WHOLE_PAGE;
            ids.forEach(id -> places.put(id, new Place(id, lane.lane(), offset + id.within(), kind)));
        }
        for (int i = 1; i < found.length; i++) {
            String[] lone = found[i].split(":", 2);
            var id = new Address(ids.get(0).home(), ids.get(0).entry(), Integer.parseInt(lone[0]));
            places.put(id, new Place(id, lane.lane(), Integer.parseInt(lone[1]), Place.Kind.ALONE));
        }
    }

    /** A lane has many months, and {@link YearMonth#parse} would take much of a call's time. */
    private static YearMonth month(String stored) {
        return YearMonth.of(Integer.parseInt(stored, 0, 4, 10), Integer.parseInt(stored, 5, 7, 10));
    }
}

package dev.daybits.store.properties;

import dev.daybits.keys.Address;
import dev.daybits.keys.Lane;
import dev.daybits.keys.LaneKeys;
import dev.daybits.model.Property;
import dev.daybits.model.PropertyValue;
import dev.daybits.model.Refusal;
import dev.daybits.model.UserId;
import dev.daybits.store.lanes.Lanes;
import dev.daybits.store.redis.Chunks;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the lanes' tables of values, which {@code includes/properties.lua} keeps. Results are in the lanes' order. */
@Singleton
public class Values {
    /** The field that holds the greatest code. */
    public static final String LAST = "last";

    private static final String VALUE = "=";

    /** A full table takes 200 KB as a reply. */
    private static final int LANES_AT_ONCE = 16;

    private final Lanes lanes;

    Values(Lanes lanes) {
        this.lanes = lanes;
    }

    public Uni<List<Codes>> some(List<LaneKeys> asked, Property property, List<PropertyValue> values) {
        List<String> fields = Stream.concat(Stream.of(LAST), values.stream().map(Values::field))
                .toList();
        return lanes.fields(asked, lane -> lane.values(property), fields)
                .map(replies ->
                        replies.stream().map(reply -> codesOf(values, reply)).toList());
    }

    public Uni<List<Codes>> all(List<LaneKeys> asked, Property property) {
        var seen = new ConcurrentHashMap<String, PropertyValue>();
        return Multi.createFrom()
                .iterable(Chunks.of(asked, LANES_AT_ONCE))
                .onItem()
                .transformToUniAndConcatenate(some -> lanes.readEach(
                        some,
                        lane -> lane.values(property),
                        key -> Request.cmd(Command.HGETALL).arg(key),
                        table -> table.size() == 0))
                .onItem()
                .transformToIterable(Function.identity())
                .map(table -> codesIn(table, seen))
                .collect()
                .asList();
    }

    /** Every value that anyone has had. */
    public Uni<SortedSet<PropertyValue>> known(Property property) {
        return all(lanes.all(), property).map(Codes::valuesOf);
    }

    /** Refuses values that would take a property past its limit. Most are found in the home of one who is given them, or in the first lane. */
    public Uni<Void> admit(Property property, Set<PropertyValue> given, UserId receiver) {
        List<PropertyValue> values =
                given.stream().filter(value -> !value.clears()).toList();
        if (values.size() > Property.MAX_VALUES) {
            throw tooMany(property, values.size());
        }
        return lacking(
                        Stream.of(Lane.FIRST, Address.of(receiver).home())
                                .distinct()
                                .map(lanes::of)
                                .toList(),
                        property,
                        values)
                .chain(strange -> lacking(lanes.all(), property, strange))
                .chain(fresh -> fresh.isEmpty()
                        ? Uni.createFrom().voidItem()
                        : known(property)
                                .invoke(known -> {
                                    known.addAll(fresh);
                                    if (known.size() > Property.MAX_VALUES) {
                                        throw tooMany(property, known.size());
                                    }
                                })
                                .replaceWithVoid());
    }

    private Uni<List<PropertyValue>> lacking(List<LaneKeys> asked, Property property, List<PropertyValue> values) {
        return values.isEmpty()
                ? Uni.createFrom().item(values)
                : some(asked, property, values)
                        .map(Codes::valuesOf)
                        .map(found -> values.stream()
                                .filter(value -> !found.contains(value))
                                .toList());
    }

    private static Refusal tooMany(Property property, int values) {
        return Refusal.invalid("properties." + property + " would have " + values + " different values; the limit is "
                + Property.MAX_VALUES);
    }

    static String field(PropertyValue value) {
        return VALUE + value;
    }

    /** The reply has the sentinel, the last code, and then that of each value. */
    private static Codes codesOf(List<PropertyValue> values, Response reply) {
        var codes = new HashMap<PropertyValue, Integer>();
        for (int i = 0; i < values.size(); i++) {
            if (reply.get(i + 2) != null) {
                codes.put(values.get(i), reply.get(i + 2).toInteger());
            }
        }
        return new Codes(reply.get(1) == null ? 0 : reply.get(1).toInteger(), codes);
    }

    /** Most lanes have the same values, so they share the objects. */
    private static Codes codesIn(Response table, Map<String, PropertyValue> seen) {
        var codes = new HashMap<PropertyValue, Integer>();
        for (int i = 0; i < table.size(); i += 2) {
            String field = table.get(i).toString();
            if (field.startsWith(VALUE)) {
                codes.put(
                        seen.computeIfAbsent(field.substring(VALUE.length()), PropertyValue::new),
                        table.get(i + 1).toInteger());
            }
        }
        return new Codes(codes.size(), codes);
    }
}

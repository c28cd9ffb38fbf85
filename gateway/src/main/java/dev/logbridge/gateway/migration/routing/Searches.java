package dev.logbridge.gateway.migration.routing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.compare.Question;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.gateway.migration.shadow.Probe;
import dev.logbridge.gateway.migration.shadow.Report;
import dev.logbridge.gateway.migration.shadow.Shadow;
import dev.logbridge.gateway.upstream.Message;
import dev.logbridge.gateway.upstream.UpstreamCaller;
import dev.logbridge.translator.access.Caller;
import dev.logbridge.translator.access.Right;
import dev.logbridge.translator.index.Index;
import java.util.List;

/** Routes reads of logs: to the side that holds them, with a fallback or a shadow where the flags ask for one. */
public final class Searches {
    static final String NOT_READY = "ClickHouse does not hold all of the data at the moment";

    private final Placer placer;
    private final Sides sides;
    private final Shadow shadow;
    private final Report report;

    public Searches(Placer placer, Sides sides, Shadow shadow, Report report) {
        this.placer = placer;
        this.sides = sides;
        this.shadow = shadow;
        this.report = report;
    }

    RawResponse search(Call call, String expression) {
        boolean unflagged = placer.flags().all().isEmpty();
        if (unflagged && call.startsWithIndex()) {
            return sides.pass(call.raw());
        }
        refuseIfMalformed(call);
        JsonNode body = call.json();
        if (body.has("pit") || unflagged) {
            return answer(call, placeOfPointInTime(call, body));
        }
        boolean sequenced = call.params().containsKey("seq_no_primary_term");
        Place place = place(call, expression, call.param("expand_wildcards"), body, sequenced);
        String tailored = tailored(call.expression(), place);
        return answer(tailored.equals(call.expression()) ? call : call.on(tailored), place);
    }

    /**
     * A body that cannot be read may name any index. Elasticsearch may judge it as long as it has every log: where it
     * is more lenient than we are, it would otherwise answer from old ones.
     */
    void refuseIfItMatters(Call call, RequestException fault) {
        if (placer.flags().anyOnlyClickHouse()) {
            sides.caller(call.raw());
            throw fault;
        }
    }

    void refuseIfMalformed(Call call) {
        call.fault().ifPresent(fault -> refuseIfItMatters(call, call.isJson() ? fault : notJson(call)));
    }

    static RequestException notJson(Call call) {
        return RequestException.unsupported(
                "[" + call.api() + "] without a body of JSON, while an index is written to ClickHouse alone");
    }

    /** A point in time stays on the side that made it. */
    Place placeOfPointInTime(Call call, JsonNode body) {
        Place place = Cursors.isOurs(body.at("/pit/id").asText()) ? Place.LOCAL : Place.UPSTREAM;
        placer.checkLookups(call.raw(), body, place);
        return place;
    }

    String tailored(String expression, Place place) {
        return placer.tailored(expression, place);
    }

    RawResponse answer(Call call, Place place) {
        return switch (place.side()) {
            case UPSTREAM -> sides.pass(call.raw());
            case SHADOW -> shadowed(call, place);
            case NOT_READY -> fallBack(call, place, NOT_READY);
            case LOCAL -> sides.local(call.raw(), UpstreamCaller.Use.READ);
            case DIVIDED -> throw divided(call, place);
            case LOCAL_FIRST -> {
                RawResponse ours = sides.local(call.raw(), UpstreamCaller.Use.READ);
                yield ours.status() < 300
                        ? ours
                        : fallBack(call, place, Message.read(ours).decoded().problem());
            }
        };
    }

    /** Strangers are not told what is being migrated. */
    RequestException divided(Call call, Place place) {
        return place.refusal(sides.caller(call.raw()));
    }

    private RawResponse fallBack(Call call, Place place, String reason) {
        countFallback(place, reason);
        return sides.pass(call.raw());
    }

    void countFallback(Place place, String reason) {
        report.fellBack(place.patterns(), reason);
    }

    /**
     * Sequence numbers are only of use on the side that takes the writes. A lookup reads another index, which the side
     * must hold too.
     */
    Place place(Call call, String expression, String expandWildcards, JsonNode body, boolean sequenced) {
        Place place = placer.forSearch(call.raw(), expression, expandWildcards);
        String lookups = Mentions.lookups(body);
        if (!lookups.isEmpty()) {
            Place wider = placer.forSearch(
                    call.raw(), (expression.isEmpty() ? "*" : expression) + "," + lookups, expandWildcards);
            place = wider.side() == Place.Side.SHADOW && place.side() != Place.Side.SHADOW ? place : wider;
        }
        boolean optional = place.side() == Place.Side.LOCAL_FIRST || place.side() == Place.Side.SHADOW;
        if (optional && (sequenced || body.path("seq_no_primary_term").asBoolean())) {
            return Place.UPSTREAM;
        }
        if (place.side() == Place.Side.LOCAL_FIRST && !mayReadAll(call.raw(), place)) {
            return Place.UPSTREAM;
        }
        if (place.side() == Place.Side.LOCAL) {
            checkNotNarrowed(call.raw(), place);
        }
        return place;
    }

    /** Where there is any doubt, the upstream answers, since it knows best what the caller may see. */
    boolean mayReadAll(RawRequest request, Place place) {
        try {
            Caller caller = sides.caller(request);
            List<String> names = place.rightsNames();
            caller.expect(names);
            return names.stream().allMatch(name -> caller.may(Right.READ, name));
        } catch (RequestException _) {
            return false;
        }
    }

    /** A wildcard would leave such an index out, and the answer would be partial in silence. */
    private void checkNotNarrowed(RawRequest request, Place place) {
        Caller caller = sides.caller(request);
        List<String> names = place.rightsNames();
        caller.expect(names);
        if (names.stream().anyMatch(name -> UpstreamCaller.seesPartOf(caller, name))) {
            throw new RequestException(
                    403,
                    "security_exception",
                    RequestException.REFUSAL_PREFIX
                            + "document-level or field-level security, or API keys with roles of their own, on "
                            + place.indicesAsKnownTo(caller)
                            + ", which are written to ClickHouse alone");
        }
    }

    private RawResponse shadowed(Call call, Place place) {
        if (call.params().containsKey("scroll")
                || call.api().equals("_pit")
                || call.api().equals("_cat")
                || !call.isJson()
                || call.fault().isPresent()) {
            return sides.pass(call.raw());
        }
        Shadow.Sample sample = sample(call, place, call.question());
        return shadow.watch(sample, sides.pass(call.raw()));
    }

    Shadow.Sample sample(Call call, Place place, Question question) {
        RawRequest request = call.raw();
        return new Shadow.Sample(
                Probe.of(question, request.headers(), place.patterns()),
                System.nanoTime(),
                sides.relay(),
                raw -> sides.local(raw, UpstreamCaller.Use.READ),
                () -> mayReadAll(request, place),
                place.local().stream().map(Index::name).toList());
    }

    Shadow shadow() {
        return shadow;
    }
}

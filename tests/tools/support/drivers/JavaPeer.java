// Serves Apache Avro for Java to the tests. peers.py describes the protocol.

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.BinaryMessageEncoder;

public final class JavaPeer {
    private interface Command {
        Object run(JsonNode request) throws IOException;
    }

    private record Contents(Schema schema, List<Object> values) {}

    private static final Map<String, Command> COMMANDS = Map.of(
            "copy", JavaPeer::copy,
            "show", JavaPeer::show,
            "to_json", JavaPeer::toJson,
            "from_json", JavaPeer::fromJson,
            "resolve", JavaPeer::resolve,
            "can_read", JavaPeer::canRead,
            "digests", JavaPeer::digests,
            "to_messages", JavaPeer::toMessages,
            "from_messages", JavaPeer::fromMessages);

    public static void main(String[] arguments) throws IOException {
        var mapper = new ObjectMapper();
        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String line; (line = in.readLine()) != null; ) {
            JsonNode request = mapper.readTree(line);
            Command command = COMMANDS.get(request.get("command").asText());
            if (command == null) {
                throw new IllegalArgumentException(line);
            }
            Map<String, Object> reply;
            try {
                reply = Collections.singletonMap("result", command.run(request));
            } catch (IOException | RuntimeException error) {
                reply = Map.of("error", error.toString());
            }
            out.println(mapper.writeValueAsString(reply));
        }
    }

    private static Contents read(JsonNode request, GenericData model) throws IOException {
        var file = new File(request.get("source").asText());
        try (var reader = new DataFileReader<>(file, new GenericDatumReader<>(null, null, model))) {
            var values = new ArrayList<Object>();
            reader.forEach(values::add);
            return new Contents(reader.getSchema(), values);
        }
    }

    private static Object write(JsonNode request, Contents contents) throws IOException {
        try (var writer = new DataFileWriter<>(new GenericDatumWriter<>(contents.schema()))) {
            writer.setCodec(CodecFactory.fromString(request.path("codec").asText("null")));
            writer.create(contents.schema(), new File(request.get("target").asText()));
            for (Object value : contents.values()) {
                writer.append(value);
            }
        }
        return null;
    }

    /** Reads the container "source", and writes its values to "target" with "codec". */
    private static Object copy(JsonNode request) throws IOException {
        return write(request, read(request, new GenericData()));
    }

    /** Each field of each record of "source", as Java's own class for its logical type prints. */
    private static Object show(JsonNode request) throws IOException {
        var model = new GenericData();
        List.of(new Conversions.DecimalConversion(),
                        new Conversions.BigDecimalConversion(),
                        new Conversions.UUIDConversion(),
                        new TimeConversions.DateConversion(),
                        new TimeConversions.TimeMillisConversion(),
                        new TimeConversions.TimeMicrosConversion(),
                        new TimeConversions.TimestampMillisConversion(),
                        new TimeConversions.TimestampMicrosConversion(),
                        new TimeConversions.TimestampNanosConversion(),
                        new TimeConversions.LocalTimestampMillisConversion(),
                        new TimeConversions.LocalTimestampMicrosConversion(),
                        new TimeConversions.LocalTimestampNanosConversion())
                .forEach(model::addLogicalTypeConversion);
        Contents contents = read(request, model);
        var records = new ArrayList<Map<String, String>>();
        for (Object value : contents.values()) {
            var fields = new LinkedHashMap<String, String>();
            for (Schema.Field field : contents.schema().getFields()) {
                fields.put(field.name(), String.valueOf(((GenericRecord) value).get(field.pos())));
            }
            records.add(fields);
        }
        return records;
    }

    /** The values of "source" in Avro's JSON encoding, a string each. */
    private static Object toJson(JsonNode request) throws IOException {
        Contents contents = read(request, new GenericData());
        var writer = new GenericDatumWriter<>(contents.schema());
        var lines = new ArrayList<String>();
        for (Object value : contents.values()) {
            var text = new ByteArrayOutputStream();
            var encoder = EncoderFactory.get().jsonEncoder(contents.schema(), text);
            writer.write(value, encoder);
            encoder.flush();
            lines.add(text.toString(StandardCharsets.UTF_8));
        }
        return lines;
    }

    /** Writes "lines" of Avro's JSON encoding of "schema" to the container "target". */
    private static Object fromJson(JsonNode request) throws IOException {
        Schema schema = new Schema.Parser().parse(request.get("schema").toString());
        var reader = new GenericDatumReader<>(schema);
        var values = new ArrayList<Object>();
        for (JsonNode line : request.get("lines")) {
            values.add(reader.read(null, DecoderFactory.get().jsonDecoder(schema, line.asText())));
        }
        return write(request, new Contents(schema, values));
    }

    /** Reads the container "source" through the schema "reader", and writes it to "target". */
    private static Object resolve(JsonNode request) throws IOException {
        Schema schema = new Schema.Parser().parse(request.get("reader").toString());
        var file = new File(request.get("source").asText());
        try (var reader = new DataFileReader<>(file, new GenericDatumReader<>(null, schema))) {
            var values = new ArrayList<Object>();
            reader.forEach(values::add);
            return write(request, new Contents(schema, values));
        }
    }

    /** Whether the schema "reader" is compatible with "writer". */
    private static Object canRead(JsonNode request) {
        Schema reader = new Schema.Parser().parse(request.get("reader").toString());
        Schema writer = new Schema.Parser().parse(request.get("writer").toString());
        return SchemaCompatibility.checkReaderWriterCompatibility(reader, writer).getType()
                == SchemaCompatibility.SchemaCompatibilityType.COMPATIBLE;
    }

    /** The canonical form of "schema", and its digests under avro-fp's names for them. */
    private static Object digests(JsonNode request) throws IOException {
        Schema schema = new Schema.Parser().parse(request.get("schema").toString());
        return Map.of(
                "canonical", SchemaNormalization.toParsingForm(schema),
                "decimal", Long.toString(SchemaNormalization.parsingFingerprint64(schema)),
                "rabin", digest("CRC-64-AVRO", schema),
                "md5", digest("MD5", schema),
                "sha256", digest("SHA-256", schema));
    }

    private static String digest(String name, Schema schema) throws IOException {
        try {
            return HexFormat.of().formatHex(SchemaNormalization.parsingFingerprint(name, schema));
        } catch (GeneralSecurityException error) {
            throw new IOException(error);
        }
    }

    /** The values of "source" as single-object messages, in hexadecimal. */
    private static Object toMessages(JsonNode request) throws IOException {
        Contents contents = read(request, new GenericData());
        var encoder = new BinaryMessageEncoder<>(new GenericData(), contents.schema());
        var messages = new ArrayList<String>();
        for (Object value : contents.values()) {
            var bytes = new ByteArrayOutputStream();
            encoder.encode(value, bytes);
            messages.add(HexFormat.of().formatHex(bytes.toByteArray()));
        }
        return messages;
    }

    /** Writes single-object "messages" of "schema", in hexadecimal, to the container "target". */
    private static Object fromMessages(JsonNode request) throws IOException {
        Schema schema = new Schema.Parser().parse(request.get("schema").toString());
        var decoder = new BinaryMessageDecoder<>(new GenericData(), schema);
        var values = new ArrayList<Object>();
        for (JsonNode message : request.get("messages")) {
            values.add(decoder.decode(HexFormat.of().parseHex(message.asText())));
        }
        return write(request, new Contents(schema, values));
    }
}

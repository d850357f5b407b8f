import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** usage: WithJava cat AVRO... | pack SCHEMA JSON CODEC, as avro-tools tojson and fromjson do it. */
public final class WithJava {
    public static void main(String[] arguments) throws IOException {
        try (var out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16)) {
            if (arguments[0].equals("cat")) {
                for (int i = 1; i < arguments.length; i++) {
                    cat(new File(arguments[i]), out);
                }
            } else {
                Schema schema = new Schema.Parser().parse(new File(arguments[1]));
                pack(schema, new File(arguments[2]), arguments[3], out);
            }
        }
    }

    private static void cat(File avro, OutputStream out) throws IOException {
        try (var records = new DataFileReader<Object>(avro, new GenericDatumReader<>())) {
            var writer = new GenericDatumWriter<Object>(records.getSchema());
            var encoder = EncoderFactory.get().jsonEncoder(records.getSchema(), out);
            for (Object record = null; records.hasNext(); ) {
                record = records.next(record);
                writer.write(record, encoder);
            }
            encoder.flush();
            out.write('\n');
        }
    }

    private static void pack(Schema schema, File json, String codec, OutputStream out)
            throws IOException {
        try (var in = new FileInputStream(json);
                var writer = new DataFileWriter<Object>(new GenericDatumWriter<>(schema))) {
            writer.setCodec(CodecFactory.fromString(codec)).create(schema, out);
            var reader = new GenericDatumReader<Object>(schema);
            var decoder = DecoderFactory.get().jsonDecoder(schema, in);
            for (Object record = null; ; writer.append(record)) {
                try {
                    record = reader.read(record, decoder);
                } catch (EOFException end) {
                    return;
                }
            }
        }
    }
}

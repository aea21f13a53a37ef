using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.Serialization.Json;
using System.Text;
using System.Xml;

namespace Craftbox
{
    /// <summary>
    /// Between JSON and plain objects. The only JSON that .NET Standard has without a package shows it as XML elements, each
    /// with an attribute <c>type</c>. A key that is no XML name stands in an attribute <c>item</c>.
    /// </summary>
    internal static class Json
    {
        private const string BytesKey = "$bytes";
        // Far deeper than any data may be. A list can hold itself.
        private const int MaxDepth = 64;
        private static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        internal static object? Parse(string json)
        {
            // XML forbids these two, and the reader takes them only as escapes.
            json = json.Replace("\ufffe", "\\ufffe").Replace("\uffff", "\\uffff");
            // The reader would take a key of this name for a hint to itself.
            json = json.Replace("__type", "\\u005f_type");
            using var reader = JsonReaderWriterFactory.CreateJsonReader(Encoding.UTF8.GetBytes(json), XmlDictionaryReaderQuotas.Max);
            reader.MoveToContent();
            return ReadValue(reader);
        }

        private static object? ReadValue(XmlReader reader)
        {
            var type = reader.GetAttribute("type");
            if (type != "array" && type != "object")
            {
                var text = reader.ReadElementContentAsString();
                return type switch { "null" => null, "boolean" => text == "true", "number" => Number(text), _ => text };
            }
            var (list, fields) = (new List<object?>(), new Dictionary<string, object?>());
            reader.ReadStartElement();
            while (reader.IsStartElement())
            {
                if (type == "array")
                {
                    list.Add(ReadValue(reader));
                }
                else
                {
                    fields[reader.GetAttribute("item") ?? reader.LocalName] = ReadValue(reader);
                }
            }
            reader.ReadEndElement();
            if (fields.TryGetValue(BytesKey, out var bytes))
            {
                return Read.List(bytes, each => (byte)Read.Small(each));
            }
            return type == "array" ? list : (object)fields;
        }

        private static object Number(string text)
        {
            if (long.TryParse(text, NumberStyles.Integer, Invariant, out var integer))
            {
                return integer;
            }
            return ulong.TryParse(text, NumberStyles.Integer, Invariant, out var large) ? large : (object)double.Parse(text, Invariant);
        }

        internal static string Write(object? value)
        {
            using var stream = new MemoryStream();
            using var writer = JsonReaderWriterFactory.CreateJsonWriter(stream, Encoding.UTF8);
            writer.WriteStartElement("root");
            WriteValue(writer, value, 0);
            writer.Flush();
            return Encoding.UTF8.GetString(stream.ToArray());
        }

        /// <summary>Fills the element that has been started, and ends it.</summary>
        private static void WriteValue(XmlWriter writer, object? value, int depth)
        {
            if (depth > MaxDepth)
            {
                throw new ArgumentException($"A value nests more than {MaxDepth} deep, or holds itself.", nameof(value));
            }
            value = Simplified(value);
            if (value is IDictionary fields)
            {
                writer.WriteAttributeString("type", "object");
                foreach (DictionaryEntry field in fields)
                {
                    writer.WriteStartElement("a", "item", "item");
                    writer.WriteAttributeString("item", Convert.ToString(field.Key, Invariant));
                    WriteValue(writer, field.Value, depth + 1);
                }
            }
            else if (value is IEnumerable list && !(value is string))
            {
                writer.WriteAttributeString("type", "array");
                foreach (var element in list)
                {
                    writer.WriteStartElement("item");
                    WriteValue(writer, element, depth + 1);
                }
            }
            else
            {
                var (type, text) = Scalar(value);
                writer.WriteAttributeString("type", type);
                if (value != null)
                {
                    writer.WriteString(text);
                }
            }
            writer.WriteEndElement();
        }

        private static object? Simplified(object? value) => value switch
        {
            Slot slot => new[] { slot.Item, slot.Count, slot.Data },
            Position position => new[] { position.X, position.Y, position.Z },
            byte[] bytes => new Dictionary<string, object> { [BytesKey] = bytes.ToList() },
            Enum choice => choice.ToString().ToLowerInvariant(),
            _ => value,
        };

        private static (string Type, string Text) Scalar(object? value) => value switch
        {
            null => ("null", ""),
            bool flag => ("boolean", flag ? "true" : "false"),
            string text => ("string", text),
            // Always with an exponent, since a whole number never equals a float in a mod's data.
            float or double or decimal => ("number", Convert.ToDouble(value, Invariant).ToString("e16", Invariant)),
            sbyte or byte or short or ushort or int or uint or long or ulong => ("number", Convert.ToString(value, Invariant)),
            _ => throw new ArgumentException($"craftbox has no form for a {value.GetType()}.", nameof(value)),
        };
    }
}

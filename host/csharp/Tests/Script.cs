using System.Globalization;
using System.Reflection;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;

namespace Craftbox.Tests;

/// <summary>Runs a script of host/script through the library's methods.</summary>
internal sealed class Script
{
    private readonly Dictionary<string, object?> values = [];
    private readonly Dictionary<ulong, Slot[]> ownSlots = [];

    public int Run(string file)
    {
        foreach (var line in File.ReadLines(file))
        {
            try
            {
                Console.WriteLine($"= {Show(RunLine(line))}");
            }
            catch (CraftboxException error)
            {
                Console.WriteLine($"! {Show(new object[] { (int)error.Code, error.Message, error.Diagnostics })}");
            }
            catch (ObjectDisposedException)
            {
                Console.WriteLine($"! [{(int)Code.BadHandle}]");
            }
        }
        return 0;
    }

    private object? RunLine(string line)
    {
        var parts = Regex.Match(line, @"^(?:(\w+) = )?(\S+) (\S+)(?: <(\w+))? ?(.*)$").Groups;
        var (target, operation) = (values.GetValueOrDefault(parts[2].Value), parts[3].Value);
        var bytes = parts[4].Success ? (byte[]?)values[parts[4].Value] : null;
        var rest = Regex.Replace(parts[5].Value, @"\$([a-z]+)", found => Show(values[found.Groups[1].Value]));
        return values[parts[1].Value] = operation switch
        {
            "!read" => File.ReadAllBytes(rest),
            "!write" => Do(() => File.WriteAllBytes(rest, bytes!)),
            ['!', ..] => RunOwn(target, operation, [.. Regex.Matches(rest, @"\d+").Select(each => ulong.Parse(each.Value, CultureInfo.InvariantCulture))]),
            _ => CallMethod(target!, operation, JsonNode.Parse(rest == "" ? "{}" : rest)!, bytes),
        };
    }

    private static object? Do(Action action)
    {
        action();
        return null;
    }

    private object? RunOwn(object? target, string operation, ulong[] n)
    {
        Slot[] Slots() => [.. n.Skip(1).Chunk(3).Select(slot => new Slot((int)slot[0], (int)slot[1], (int)slot[2]))];
        IEnumerable<TickEvent> Tick(int _) => target is World world ? world.Tick() : ((Runtime)target!).Tick(ownSlots.GetValueOrDefault);
        switch (operation, target)
        {
            case ("!functions", Loader loader):
                loader.AddFunction("depth", _ => new() { ["base:depth"] = 7 });
                loader.AddFunction("closed", _ => throw new RefusalException("not today"));
                return null;
            case ("!put", Runtime runtime):
                ownSlots[n[0]] = Slots();
                runtime.Wake(n[0]);
                return null;
            case ("!level", Ticking ticking):
                var level = ticking.Level(n[0], (int)n[1]);
                return new object[] { level.Amount, level.Capacity, level.Thing };
        }
        return (operation, target) switch
        {
            ("!loader", _) => new Loader(),
            ("!free", IDisposable owned) => Do(owned.Dispose),
            ("!find", Catalog catalog) => catalog.Find((int)n[0], Slots()),
            ("!slots", _) => ownSlots[n[0]].Clone(),
            ("!craft", Runtime runtime) => runtime.Craft(n[0], ownSlots[n[0]], n.Length > 2 ? n[2] : null, (int)n[1]),
            ("!tick", _) => Enumerable.Range(0, (int)n[0]).SelectMany(Tick).Select(it => new object[] { it.Key, (int)it.Kind, (int)it.Code, it.Position }).ToArray(),
            ("!progress", Ticking ticking) => (int?)(ticking.Progress(n[0]) * 1000),
            ("!fill", Runtime runtime) => runtime.Fill(n[0], (int)n[1], n[2]),
            ("!drain", Runtime runtime) => runtime.Drain(n[0], (int)n[1], n[2]),
            _ => throw new ArgumentException(operation),
        };
    }

    private static string Snake(string? name) => JsonNamingPolicy.SnakeCaseLower.ConvertName(name!);

    private static object? CallMethod(object target, string operation, JsonNode arguments, byte[]? bytes)
    {
        var method = target.GetType().GetMethods().Single(each => Snake(each.Name) == operation);
        var typed = method.GetParameters().Select(it => it.ParameterType == typeof(byte[]) ? bytes : Typed(arguments[Snake(it.Name)], it.ParameterType));
        return method.Invoke(target, BindingFlags.DoNotWrapExceptions, null, [.. typed], null);
    }

    private static object? Typed(JsonNode? json, Type type)
    {
        type = Nullable.GetUnderlyingType(type) ?? type;
        switch (json)
        {
            case null:
                return null;
            case JsonArray parts when type == typeof(Slot) || type == typeof(Position):
                return Activator.CreateInstance(type, [.. parts.Select(part => (object)(int)part!)]);
            case JsonArray list:
                var array = Array.CreateInstance(type.GetElementType() ?? typeof(object), list.Count);
                Array.Copy(list.Select(each => Typed(each, array.GetType().GetElementType()!)).ToArray(), array, list.Count);
                return array;
            case JsonObject fields:
                type = type == typeof(object) ? typeof(Dictionary<string, object>) : type;
                var map = (System.Collections.IDictionary)Activator.CreateInstance(type)!;
                foreach (var (key, value) in fields)
                {
                    map[Convert.ChangeType(key, type.GenericTypeArguments[0], CultureInfo.InvariantCulture)] = Typed(value, type.GenericTypeArguments[1]);
                }
                return map;
        }
        return json.GetValueKind() switch
        {
            _ when type.IsEnum => Enum.Parse(type, (string)json!, ignoreCase: true),
            _ when type != typeof(object) => json.Deserialize(type),
            JsonValueKind.String => (string?)json,
            JsonValueKind.Number => json.AsValue().TryGetValue(out long integer) ? integer : (object)(double)json,
            _ => (bool)json,
        };
    }

    private static string Show(object? value) => value switch
    {
        byte[] => "\"bytes\"",
        CraftboxObject => "\"object\"",
        double number => number.ToString("e16", CultureInfo.InvariantCulture),
        Enum choice => Show(Snake(choice.ToString())),
        Slot slot => $"[{slot.Item},{slot.Count},{slot.Data}]",
        Position at => $"[{at.X},{at.Y},{at.Z}]",
        null or string or ValueType => JsonSerializer.Serialize(value),
        System.Collections.IDictionary map => $"{{{string.Join(',', map.Keys.Cast<object>().Select(key => $"{Show($"{key}")}:{Show(map[key])}"))}}}",
        System.Collections.IEnumerable list => $"[{string.Join(',', list.Cast<object>().Select(Show))}]",
        _ => Show(value.GetType().GetProperties().ToDictionary(each => Snake(each.Name), each => each.GetValue(value))),
    };
}

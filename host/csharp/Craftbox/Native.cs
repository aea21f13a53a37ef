using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Craftbox
{
    /// <summary>The functions of craftbox_host.h.</summary>
    internal static unsafe class Native
    {
        private const string Library = "craftbox_host";

        // It throws on half of a surrogate pair, where the usual one would change the text.
        private static readonly UTF8Encoding Utf8 = new UTF8Encoding(false, true);

        // Callbacks give a byte, since C's bool is one.
        internal delegate byte Function(IntPtr user, IntPtr call);
        internal delegate byte Lend(IntPtr user, ulong key, Slot** slots, UIntPtr* count);
        internal delegate void Log(IntPtr user, LogLevel level, IntPtr line);
        internal delegate void Release(IntPtr user);

        [StructLayout(LayoutKind.Sequential)]
        internal readonly struct Answer
        {
            public readonly IntPtr Json;
            public readonly ulong Integer;
            public readonly byte* Bytes;
            public readonly UIntPtr Length;
        }

        [DllImport(Library)] internal static extern IntPtr craftbox_error_message();
        [DllImport(Library)] internal static extern IntPtr craftbox_error_diagnostics();
        [DllImport(Library)] internal static extern Code craftbox_new_loader(byte[]? game, out ulong loader);
        [DllImport(Library)] internal static extern Code craftbox_free(ulong handle);
        [DllImport(Library)] internal static extern Code craftbox_call_with_bytes(ulong handle, byte[] operation, byte[] arguments, byte[]? bytes, UIntPtr length, out Answer answer);
        [DllImport(Library)] internal static extern Code craftbox_add_function(ulong loader, byte[] id, Function function, IntPtr user, Release release);
        [DllImport(Library)] internal static extern Code craftbox_reply(byte[] reply);
        [DllImport(Library)] internal static extern void craftbox_set_log(Log? log, IntPtr user, Release? release);
        [DllImport(Library)] internal static extern Code craftbox_find(ulong catalog, int machine, Slot* inputs, UIntPtr count, int* recipe);
        [DllImport(Library)] internal static extern Code craftbox_craft(ulong runtime, ulong key, Slot* slots, UIntPtr count, ulong* actor, uint times, int* crafts);
        [DllImport(Library)] internal static extern Code craftbox_wake(ulong runtime, ulong key);
        [DllImport(Library)] internal static extern Code craftbox_tick(ulong handle, IntPtr lend, IntPtr user, TickEvent** events, UIntPtr* count);
        [DllImport(Library)] internal static extern Code craftbox_progress(ulong handle, ulong key, double* progress);
        [DllImport(Library)] internal static extern Code craftbox_level(ulong handle, ulong key, int tank, TankLevel* level);
        [DllImport(Library)] internal static extern Code craftbox_fill(ulong runtime, ulong key, int thing, ulong amount, ulong* moved);
        [DllImport(Library)] internal static extern Code craftbox_drain(ulong runtime, ulong key, int thing, ulong amount, ulong* moved);

        internal static byte[] Encode(string text)
        {
            if (text.Contains('\0'))
            {
                throw new ArgumentException("The text has a zero character.", nameof(text));
            }
            return Utf8.GetBytes(text + '\0');
        }

        internal static string Decode(IntPtr text) => Marshal.PtrToStringUTF8(text);

        internal static CraftboxException LastError(Code code)
        {
            var diagnostics = Read.List(Json.Parse(Decode(craftbox_error_diagnostics())), each => new Diagnostic(Read.Fields(each)));
            return new CraftboxException(code, Decode(craftbox_error_message()), diagnostics);
        }
    }
}

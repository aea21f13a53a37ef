using System;
using System.Linq;
using System.Runtime.InteropServices;

namespace Craftbox
{
    /// <summary>
    /// Something that the library holds. Dispose of it when you are done; otherwise it ends when it is collected.
    /// The objects that were made from it go on working.
    /// </summary>
    public abstract class CraftboxObject : IDisposable
    {
        private readonly OwnedHandle owned;

        private protected CraftboxObject(ulong handle) => (owned, Handle) = (new OwnedHandle(handle), handle);

        /// <summary>
        /// Calls pass the bare number, which saves the two atomic steps of counting references. That is safe, because the
        /// library refuses a handle that has been freed, and refuses to free one that is in use.
        /// </summary>
        private protected ulong Handle { get; }

        /// <summary>Ends the object. It throws if another thread, or the caller of this callback, is using it.</summary>
        public void Dispose()
        {
            if (!owned.IsClosed)
            {
                var code = Native.craftbox_free(Handle);
                if (code == Code.InUse)
                {
                    throw Native.LastError(code);
                }
                owned.SetHandleAsInvalid();
            }
            GC.SuppressFinalize(this);
        }

        /// <summary>Follows every call. Being a method of this object, it also keeps it from being collected until then.</summary>
        private protected void Check(Code code)
        {
            if (code != Code.Ok)
            {
                throw code == Code.BadHandle ? new ObjectDisposedException(GetType().Name) : (Exception)Native.LastError(code);
            }
            GC.KeepAlive(this);
        }

        private protected unsafe (object? Value, byte[] Bytes) Call(string operation, byte[]? bytes, params (string Name, object? Value)[] arguments)
        {
            var json = Native.Encode(Json.Write(arguments.ToDictionary(each => each.Name, each => each.Value)));
            var length = (UIntPtr)(bytes?.Length ?? 0);
            Check(Native.craftbox_call_with_bytes(Handle, Native.Encode(operation), json, bytes, length, out var answer));
            return (Json.Parse(Native.Decode(answer.Json)), new ReadOnlySpan<byte>(answer.Bytes, (int)answer.Length).ToArray());
        }

        private sealed class OwnedHandle : SafeHandle
        {
            // A handle has 64 bits on every platform, so it is not kept as the pointer.
            private readonly ulong number;

            internal OwnedHandle(ulong number) : base(IntPtr.Zero, ownsHandle: true) => this.number = number;

            public override bool IsInvalid => number == 0;

            protected override bool ReleaseHandle() => Native.craftbox_free(number) == Code.Ok;
        }
    }
}

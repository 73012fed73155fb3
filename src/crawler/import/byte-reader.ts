/** Reads a stream in pieces of any size, and can take them back. */
export class ByteReader {
  /** How many bytes have been read and not put back. */
  position = 0;
  private readonly chunks: AsyncIterator<Buffer>;
  /** The next to be read is last. */
  private readonly waiting: Buffer[] = [];

  constructor(stream: AsyncIterable<Buffer>) {
    this.chunks = stream[Symbol.asyncIterator]();
  }

  /** Up to `most` bytes; undefined at the end. */
  async some(most: number): Promise<Buffer | undefined> {
    const chunk: Buffer | undefined = this.waiting.pop() ?? (await this.chunks.next()).value;
    if (!chunk) return undefined;
    if (chunk.length > most) this.waiting.push(chunk.subarray(most));
    this.position += Math.min(most, chunk.length);
    return chunk.subarray(0, most);
  }

  /** `length` bytes, or fewer at the end. */
  async read(length: number): Promise<Buffer> {
    const parts: Buffer[] = [];
    await this.pass(length, (part) => parts.push(part));
    return parts.length === 1 ? parts[0]! : Buffer.concat(parts);
  }

  /** Moves on by `length` bytes without holding them, and says whether there were so many. */
  async pass(length: number, see?: (part: Buffer) => void): Promise<boolean> {
    for (const end = this.position + length; this.position < end; ) {
      const part = await this.some(end - this.position);
      if (!part) return false;
      see?.(part);
    }
    return true;
  }

  async peek(length: number): Promise<Buffer> {
    const bytes = await this.read(length);
    this.putBack(bytes);
    return bytes;
  }

  putBack(bytes: Buffer): void {
    if (bytes.length) this.waiting.push(bytes);
    this.position -= bytes.length;
  }

  /** Moves to the next `mark`, and says whether there is one. */
  async seek(mark: Buffer): Promise<boolean> {
    for (;;) {
      const window = await this.read(2 ** 16);
      const at = window.indexOf(mark);
      if (at < 0 && window.length < 2 ** 16) return false;
      this.putBack(window.subarray(at < 0 ? -mark.length : at));
      if (at >= 0) return true;
    }
  }

  async close(): Promise<void> {
    await this.chunks.return?.();
  }
}

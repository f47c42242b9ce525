#include "FacettFiles.h"

#include "CoreMinimal.h"
#include "GenericPlatform/GenericPlatformFile.h"
#include "HAL/PlatformFileManager.h"
#include "Misc/Paths.h"
#include "Templates/UniquePtr.h"

namespace
{
class FFacettFile final : public facett::unreal::File
{
public:
	explicit FFacettFile(IFileHandle* InHandle) : Handle(InHandle) {}

	virtual std::uint64_t size() override { return static_cast<std::uint64_t>(Handle->Size()); }

	virtual bool read(std::uint64_t Offset, void* Bytes, std::size_t Count) override
	{
		return Handle->Seek(static_cast<int64>(Offset)) && Handle->Read(static_cast<uint8*>(Bytes), static_cast<int64>(Count));
	}

private:
	TUniquePtr<IFileHandle> Handle;
};

IPlatformFile& TopFileLayer()
{
	return FPlatformFileManager::Get().GetPlatformFile();
}

FString InContent(const char* Path)
{
	const FString Given = UTF8_TO_TCHAR(Path);
	return FPaths::IsRelative(Given) ? FPaths::Combine(FPaths::ProjectContentDir(), Given) : Given;
}
}

facett::unreal::FileFacts FFacettFiles::facts(const char* Path) const
{
	const FFileStatData Stat = TopFileLayer().GetStatData(*InContent(Path));
	if (!Stat.bIsValid)
	{
		return {};
	}
	return {true, Stat.bIsDirectory != 0, Stat.FileSize, Stat.ModificationTime.GetTicks()};
}

std::unique_ptr<facett::unreal::File> FFacettFiles::open(const char* Path) const
{
	IFileHandle* Handle = TopFileLayer().OpenRead(*InContent(Path));
	return Handle ? std::make_unique<FFacettFile>(Handle) : nullptr;
}

bool FFacettFiles::list(const char* Folder, const Visit& OnEntry) const
{
	return TopFileLayer().IterateDirectory(*InContent(Folder), [&OnEntry](const TCHAR* Entry, bool bIsFolder)
	{
		OnEntry(TCHAR_TO_UTF8(*FPaths::GetCleanFilename(FString(Entry))), bIsFolder);
		return true;
	});
}
